import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** What every adapter does around its protocol: keeps the pipes to itself, and ends the JVM. */
abstract class TestgameAdapterBase {
    final BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    final PrintStream replies = System.out;

    /** Plays the student's class until the requests end. */
    abstract void play(String[] arguments) throws Exception;

    /** Prints a stack trace without the frames by which the adapter called the bot. */
    final void printBotsFrames(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        int count = 0;
        while (count < frames.length && !frames[count].getClassName().equals(getClass().getName())) {
            count++;
        }
        while (count > 1 && frames[count - 1].getClassName().matches(".*[.]reflect[.].*|AdapterArguments")) {
            count--;
        }
        thrown.setStackTrace(Arrays.copyOf(frames, count));
        thrown.printStackTrace();
    }

    final void run(String[] arguments) {
        // Students print and may read stdin, so they get other streams than the referee's.
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        int status = 1;
        try {
            play(arguments);
            status = 0;
        } catch (InvocationTargetException thrownByEntry) {
            printBotsFrames(thrownByEntry.getCause());
        } catch (Throwable failure) {
            failure.printStackTrace();
        }
        // The student's own threads would otherwise keep the JVM alive.
        System.exit(status);
    }
}
