"""An Othello bot. Make choose() better, and print your debugging to sys.stderr."""

import sys

# Column and row, from 0 at the top left.
Move = tuple[int, int]

PASS: Move = (-1, -1)
SQUARES = [(x, y) for x in range(8) for y in range(8)]
CORNERS = [(0, 0), (0, 7), (7, 0), (7, 7)]
DIRECTIONS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
OTHER = {"Black": "White", "White": "Black"}


class Board:
    """The rules of Othello."""

    def __init__(self) -> None:
        self.discs = {(3, 3): "White", (4, 4): "White", (3, 4): "Black", (4, 3): "Black"}
        self.mover = "Black"

    def flips(self, move: Move) -> list[Move]:
        """The discs that the side to move would turn over. A move is legal if there are any."""
        if move in self.discs:
            return []
        turned = []
        for dx, dy in DIRECTIONS:
            line = []
            square = (move[0] + dx, move[1] + dy)
            while self.discs.get(square) == OTHER[self.mover]:
                line.append(square)
                square = (square[0] + dx, square[1] + dy)
            if self.discs.get(square) == self.mover:
                turned += line
        return turned

    def legal_moves(self) -> list[Move]:
        return [square for square in SQUARES if self.flips(square)]

    def play(self, move: Move) -> None:
        if move != PASS:
            for square in [*self.flips(move), move]:
                self.discs[square] = self.mover
        self.mover = OTHER[self.mover]

    def after(self, move: Move) -> "Board":
        """A copy of the board with the move made on it."""
        copy = Board()
        copy.discs, copy.mover = dict(self.discs), self.mover
        copy.play(move)
        return copy

    def count(self, colour: str) -> int:
        return list(self.discs.values()).count(colour)


def minimax(board: Board, depth: int) -> Move:
    """The best move for the side to move, looking `depth` moves ahead and scoring a board by the
    difference in discs. A depth of 2 is your move and the opponent's reply.

    Test it with: python3 testminimax.py
    """
    # TODO: write this. To try a move, use board.after(move).
    return PASS


def choose(board: Board, ms_left: int) -> Move:
    """ms_left is the time for the whole rest of the game, or -1 if there is no clock."""

    def worth(move: Move) -> int:
        # TODO: this avoids the corners, and so loses nearly every game. Weigh the squares better.
        return -1 if move in CORNERS else 0

    return max(board.legal_moves(), key=worth, default=PASS)


def main() -> None:
    own = sys.argv[1]
    board = Board()
    # The referee sees a line only once it is flushed. "+openings" tells it that this bot can start
    # from moves that were chosen for it.
    print("ready +openings", flush=True)
    for line in sys.stdin:
        numbers = [int(word) for word in line.removeprefix("opening").split()]
        if line.startswith("opening"):
            for at in range(0, len(numbers), 2):
                board.play((numbers[at], numbers[at + 1]))
            continue
        x, y, ms_left = numbers
        # On the first turn of a game there is no move of the opponent's to make.
        if board.mover != own:
            board.play((x, y))
        move = choose(board, ms_left)
        board.play(move)
        print(*move, flush=True)


if __name__ == "__main__":
    main()
