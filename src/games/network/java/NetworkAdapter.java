import java.lang.reflect.Constructor;
import player.Move;
import player.Player;

/** Plays a MachinePlayer class over the line protocol: {@code NetworkAdapter CLASS white|black}. */
public final class NetworkAdapter extends TestgameAdapterBase {
    public static void main(String[] arguments) {
        new NetworkAdapter().run(arguments);
    }

    @Override
    void play(String[] arguments) throws Exception {
        boolean isWhite = arguments[1].equals("white");
        Constructor<?> newPlayer = Class.forName(arguments[0]).getDeclaredConstructor(int.class);
        newPlayer.setAccessible(true);
        Player player = (Player) newPlayer.newInstance(isWhite ? 1 : 0);
        player.myName = arguments[0];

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
