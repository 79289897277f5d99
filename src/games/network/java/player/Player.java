package player;

/** Stands in for the course's class in a submission that lacks it. */
public abstract class Player {
    public String myName;

    public Player() {}

    public abstract Move chooseMove();

    public abstract boolean opponentMove(Move move);

    public abstract boolean forceMove(Move move);
}
