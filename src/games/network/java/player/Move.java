package player;

/** Stands in for the course's class in a submission that lacks it. A step is from x2,y2 to x1,y1. */
public class Move {
    public static final int QUIT = 0;
    public static final int ADD = 1;
    public static final int STEP = 2;

    public int moveKind;
    public int x1;
    public int y1;
    public int x2;
    public int y2;

    public Move() {}

    public Move(int x, int y) {
        this(x, y, 0, 0);
        moveKind = ADD;
    }

    public Move(int toX, int toY, int fromX, int fromY) {
        moveKind = STEP;
        x1 = toX;
        y1 = toY;
        x2 = fromX;
        y2 = fromY;
    }

    @Override
    public String toString() {
        if (moveKind == QUIT) {
            return "[quit]";
        }
        return (moveKind == ADD ? "[add" : "[step from " + x2 + y2) + " to " + x1 + y1 + "]";
    }
}
