/** What the adapter needs of the course's classes, here and in the two files beside this. */
public interface OthelloPlayer {
    void init(OthelloSide side);

    Move doMove(Move last, long millisLeft);
}
