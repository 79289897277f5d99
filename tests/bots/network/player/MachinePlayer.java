package player;

/** A Network entry that makes the first legal move it finds, and prints as real ones do. */
public class MachinePlayer extends Player {
    private static final int CHIPS = 10;

    private final int colour;
    /** By 8 * y + x. */
    private long own;
    private long others;

    public MachinePlayer(int colour) {
        this.colour = colour;
    }

    @Override
    public Move chooseMove() {
        System.out.println("thinking");
        boolean isAdding = Long.bitCount(own) < CHIPS;
        for (int from = 0; from < 64; from++) {
            long kept = isAdding ? own : own & ~(1L << from);
            for (int to = 0; to < 64 && (isAdding || kept != own); to++) {
                if (isOpen(to) && !hasGroup(kept | 1L << to)) {
                    Move move = isAdding ? new Move(to % 8, to / 8) : new Move(to % 8, to / 8, from % 8, from / 8);
                    forceMove(move);
                    return move;
                }
            }
        }
        return new Move();
    }

    @Override
    public boolean opponentMove(Move move) {
        others ^= squares(move);
        return true;
    }

    @Override
    public boolean forceMove(Move move) {
        own ^= squares(move);
        return true;
    }

    private static long squares(Move move) {
        long origin = move.moveKind == Move.STEP ? 1L << (8 * move.y2 + move.x2) : 0;
        return origin | 1L << (8 * move.y1 + move.x1);
    }

    private boolean isOpen(int square) {
        int across = colour == 1 ? square / 8 : square % 8;
        return across > 0 && across < 7 && ((own | others) >> square & 1) == 0;
    }

    private static boolean hasGroup(long chips) {
        for (int chip = 0; chip < 64; chip++) {
            int near = 0;
            for (int other = 0; other < 64; other++) {
                boolean touches = Math.abs(chip % 8 - other % 8) <= 1 && Math.abs(chip / 8 - other / 8) <= 1;
                near += touches ? (int) (chips >> chip & chips >> other & 1) : 0;
            }
            if (near > 2) {
                return true;
            }
        }
        return false;
    }
}
