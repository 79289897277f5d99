import java.lang.reflect.Constructor;
import java.lang.reflect.Method;

/**
 * Plays an OthelloPlayer class over the CS2 protocol: {@code OthelloAdapter CLASS Black|White}.
 * It works by reflection, because each submission brings its own copy of the course's classes.
 */
public final class OthelloAdapter extends TestgameAdapterBase {
    public static void main(String[] arguments) {
        new OthelloAdapter().run(arguments);
    }

    @Override
    void play(String[] arguments) throws Exception {
        String side = arguments[1].equals("Black") ? "BLACK" : "WHITE";
        Class<?> playerType = Class.forName("OthelloPlayer");
        Class<?> sideType = Class.forName("OthelloSide");
        Class<?> moveType = Class.forName("Move");
        Constructor<?> newMove = moveType.getConstructor(int.class, int.class);
        Method doMove = playerType.getMethod("doMove", moveType, long.class);
        Method getX = moveType.getMethod("getX");
        Method getY = moveType.getMethod("getY");

        Constructor<?> newPlayer = Class.forName(arguments[0]).getDeclaredConstructor();
        newPlayer.setAccessible(true);
        Object player = newPlayer.newInstance();
        playerType.getMethod("init", sideType).invoke(player, sideType.getField(side).get(null));
        replies.println("ready");
        replies.flush();

        for (String request; (request = requests.readLine()) != null; ) {
            String[] words = request.split(" ");
            int x = Integer.parseInt(words[0]);
            int y = Integer.parseInt(words[1]);
            Object last = x < 0 ? null : newMove.newInstance(x, y);
            Object move = doMove.invoke(player, last, Long.parseLong(words[2]));
            replies.println(move == null ? "-1 -1" : getX.invoke(move) + " " + getY.invoke(move));
            replies.flush();
        }
    }
}
