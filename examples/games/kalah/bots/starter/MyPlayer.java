/** Sows the pit that is nearest to its store. */
public class MyPlayer {
    public int choose(Board board, long millisLeft) {
        int pit = 5;
        while (board.own[pit] == 0) {
            pit--;
        }
        return pit;
    }
}
