import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import player.Move;
import player.Player;

/** Plays a MachinePlayer class over the line protocol: {@code NetworkAdapter CLASS white|black}. */
public final class NetworkAdapter {
    private NetworkAdapter() {}

    public static void main(String[] arguments) {
        // Entries print to stdout and may read stdin, so those are taken away from them.
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream replies = System.out;
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(System.err);
        int status = 1;
        try {
            play(arguments[0], arguments[1].equals("white"), requests, replies);
            status = 0;
        } catch (InvocationTargetException thrownByEntry) {
            thrownByEntry.getCause().printStackTrace();
        } catch (Throwable failure) {
            failure.printStackTrace();
        }
        // The entry's own threads would otherwise keep the JVM alive.
        System.exit(status);
    }

    private static void play(String entry, boolean isWhite, BufferedReader requests, PrintStream replies)
            throws Exception {
        Constructor<?> newPlayer = Class.forName(entry).getDeclaredConstructor(int.class);
        newPlayer.setAccessible(true);
        Player player = (Player) newPlayer.newInstance(isWhite ? 1 : 0);
        player.myName = entry;

        boolean isOwnTurn = isWhite;
        for (String request; (request = requests.readLine()) != null; ) {
            String[] words = request.split(" ");
            if (words[0].equals("start")) {
                replies.println("ready");
            } else if (words[0].equals("go")) {
                replies.println(write(player.chooseMove()));
                isOwnTurn = false;
            } else {
                Move move = read(words[1]);
                if (!(isOwnTurn ? player.forceMove(move) : player.opponentMove(move))) {
                    System.err.println("[testgame: the player refused the legal move " + words[1] + "]");
                }
                isOwnTurn = !isOwnTurn;
            }
            replies.flush();
        }
    }

    private static Move read(String text) {
        int[] digits = text.replace("-", "").chars().map(digit -> digit - '0').toArray();
        return digits.length == 2
                ? new Move(digits[0], digits[1])
                : new Move(digits[2], digits[3], digits[0], digits[1]);
    }

    private static String write(Move move) {
        if (move == null) {
            return "illegal null";
        }
        switch (move.moveKind) {
            case Move.QUIT:
                return "resign";
            case Move.ADD:
                return isOnBoard(move.x1, move.y1)
                        ? "" + move.x1 + move.y1
                        : "illegal add to " + move.x1 + "," + move.y1;
            case Move.STEP:
                return isOnBoard(move.x1, move.y1) && isOnBoard(move.x2, move.y2)
                        ? "" + move.x2 + move.y2 + "-" + move.x1 + move.y1
                        : "illegal step from " + move.x2 + "," + move.y2 + " to " + move.x1 + "," + move.y1;
            default:
                return "illegal moveKind " + move.moveKind;
        }
    }

    private static boolean isOnBoard(int x, int y) {
        return 0 <= x && x < 8 && 0 <= y && y < 8;
    }
}
