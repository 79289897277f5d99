import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Scanner;

/** A Java entry that gets its moves from a built-in of the testgame on the PATH. */
public class Relay implements OthelloPlayer {
    private Scanner replies;
    private PrintStream requests;

    public void init(OthelloSide side) {
        try {
            String colour = side == OthelloSide.BLACK ? "Black" : "White";
            Process bot = new ProcessBuilder("testgame", "bot", "BetterPlayer", colour).start();
            replies = new Scanner(bot.getInputStream());
            requests = new PrintStream(bot.getOutputStream(), true);
            replies.nextLine();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    public Move doMove(Move last, long millisLeft) {
        System.out.println("chatter on stdout");
        requests.println((last == null ? "-1 -1" : last.getX() + " " + last.getY()) + " " + millisLeft);
        Move chosen = new Move(replies.nextInt(), replies.nextInt());
        return chosen.getX() < 0 ? null : chosen;
    }
}
