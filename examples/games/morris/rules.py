"""Nine men's morris. The seats place their nine men in turn, and then slide them along the lines.

Three men in a line are a mill. Whoever makes one moves again, to take an opposing man, which may
be in a mill only if all are. A seat with three men may jump to any point. A seat loses when it has
two men or no move, and the game is drawn after 30 slides and jumps in a row that make no mill.
"""

from __future__ import annotations

import testgame

COLUMNS, ROWS = "abcdefg", "7654321"
ACROSS = "a7 d7 g7, b6 d6 f6, c5 d5 e5, a4 b4 c4, e4 f4 g4, c3 d3 e3, b2 d2 f2, a1 d1 g1"
DOWN = "a7 a4 a1, b6 b4 b2, c5 c4 c3, d7 d6 d5, d3 d2 d1, e5 e4 e3, f6 f4 f2, g7 g4 g1"
LINES = [line.split() for line in f"{ACROSS}, {DOWN}".split(",")]
CELLS = {point: (ROWS.index(point[1]), COLUMNS.index(point[0])) for line in LINES for point in line}
LINES_THROUGH = {point: [line for line in LINES if point in line] for point in CELLS}
NEIGHBOURS = {
    point: [other for line in lines for other in line if abs(line.index(other) - line.index(point)) == 1]
    for point, lines in LINES_THROUGH.items()
}
MOST_QUIET_MOVES = 30


class Morris(testgame.Game[str]):
    """A move places a man, as in "d2", moves one, as in "d2-d3", or takes one, as in "xd2"."""

    reply_form = "a move such as d2, d2-d3 or xd2"

    def start(self) -> None:
        self.owners: dict[str, int] = {}
        self.in_hand = [9, 9]
        self.mover, self.is_taking, self.quiet_moves = 0, False, 0

    def men(self, seat: int) -> list[str]:
        return [point for point, owner in self.owners.items() if owner == seat]

    def is_in_mill(self, point: str) -> bool:
        owner = self.owners[point]
        return any(all(self.owners.get(other) == owner for other in line) for line in LINES_THROUGH[point])

    def has_lost(self) -> bool:
        """Whether the seat to move has lost."""
        return self.scores()[self.mover] < 3 or not self.legal_moves(self.mover)

    def to_move(self) -> int | None:
        return None if self.has_lost() or self.quiet_moves == MOST_QUIET_MOVES else self.mover

    def legal_moves(self, seat: int) -> list[str]:
        if self.is_taking:
            opposing = self.men(1 - seat)
            exposed = [point for point in opposing if not self.is_in_mill(point)]
            return [f"x{point}" for point in exposed or opposing]
        if self.in_hand[seat]:
            return [point for point in CELLS if point not in self.owners]
        own = self.men(seat)
        reach = {point: list(CELLS) if len(own) == 3 else NEIGHBOURS[point] for point in own}
        return [f"{start}-{end}" for start in own for end in reach[start] if end not in self.owners]

    def greeting(self, seat: int) -> str:
        return "xo"[seat]

    def question(self, seat: int) -> str:
        return " ".join(["/".join(self.rows()), *self.legal_moves(seat)])

    def play(self, seat: int, move: str) -> None:
        end = move[-2:]
        if self.is_taking:
            del self.owners[end]
            self.mover, self.is_taking = 1 - seat, False
            return
        if self.in_hand[seat]:
            self.in_hand[seat] -= 1
        else:
            del self.owners[move[:2]]
            self.quiet_moves += 1
        self.owners[end] = seat
        if self.is_in_mill(end):
            self.is_taking, self.quiet_moves = True, 0
        else:
            self.mover = 1 - seat

    def scores(self) -> list[int]:
        return [len(self.men(seat)) + self.in_hand[seat] for seat in (0, 1)]

    def winner(self) -> int | None:
        return 1 - self.mover if self.has_lost() else None

    def rows(self) -> list[str]:
        return ["".join("xo."[self.owners.get(column + row, 2)] for column in COLUMNS) for row in ROWS]

    def board_layout(self) -> testgame.Points:
        lines = [[CELLS[point] for point in line] for line in LINES]
        return testgame.Points(lines, columns=COLUMNS, rows=ROWS, colours=["white", "black"])

    def caption(self) -> str:
        if self.is_taking:
            return f"{['White', 'Black'][self.mover]} has made a mill, and takes a man."
        return f"To place: white {self.in_hand[0]}, black {self.in_hand[1]}." if any(self.in_hand) else ""

    def cell(self, move: str) -> list[testgame.Cell]:
        return [CELLS[point] for point in move.removeprefix("x").split("-")]


testgame.serve(Morris)
