/** What the course hands out. Each side has six pits, and then its store. */
public final class Board {
    public final int[] own;
    public final int[] other;

    public Board(int[] own, int[] other) {
        this.own = own;
        this.other = other;
    }
}
