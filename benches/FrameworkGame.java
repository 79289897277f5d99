/** Plays a program against itself under CS2's framework, and prints the time taken and charged. */
public final class FrameworkGame implements OthelloObserver {
    private static final long CLOCK_MS = 960_000;

    private final long began = System.nanoTime();
    private long charged;

    public static void main(String[] arguments) {
        OthelloPlayer black = new WrapperPlayer(arguments[0]);
        OthelloPlayer white = new WrapperPlayer(arguments[0]);
        new OthelloGame(black, white, new FrameworkGame(), CLOCK_MS).run();
    }

    @Override
    public void OnMove(Move move, long blackLeft, long whiteLeft) {
        charged = 2 * CLOCK_MS - blackLeft - whiteLeft;
    }

    @Override
    public void OnGameOver(OthelloResult result) {
        System.out.println((System.nanoTime() - began) / 1e6 + " " + charged);
        System.exit(0);
    }
}
