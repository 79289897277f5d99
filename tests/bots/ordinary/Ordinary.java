import java.io.File;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** Does what ordinary Java bots do, and fails if any of it does not work. */
public final class Ordinary {
    private Ordinary() {}

    public static void main(String[] arguments) throws Exception {
        File book = File.createTempFile("book", ".bin");
        Files.writeString(book.toPath(), "book");
        Path folder = Files.createTempDirectory("tables");
        Path moved = Files.move(book.toPath(), folder.resolve("book"));
        boolean kept = Files.readString(moved).equals("book");
        Files.delete(moved);
        Files.delete(folder);
        Selector.open().close();
        int status = new ProcessBuilder("true").start().waitFor();
        if (!kept || status != 0 || IntStream.range(0, 100).parallel().sum() != 4950) {
            throw new AssertionError();
        }
        System.err.println("all done");
    }
}
