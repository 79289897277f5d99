"""Chomp: eat a square of the bar, with all below it and to its right. The top left one loses."""

from __future__ import annotations

import testgame

Square = tuple[int, int]


class Chomp(testgame.Game[Square]):
    """A bot is started for each move. It reads each row's length, and writes ROW,COLUMN."""

    reply_form = "ROW,COLUMN"

    def start(self) -> None:
        self.lengths, self.mover = [7] * 4, 0

    def to_move(self) -> int | None:
        return self.mover if self.lengths[0] else None

    def legal_moves(self, seat: int) -> list[Square]:
        squares = [(row, at) for row, length in enumerate(self.lengths) for at in range(length)]
        return squares[1:] or squares

    def question(self, seat: int) -> str:
        return "".join(f"{length}\n" for length in self.lengths)

    def parse(self, seat: int, reply: str) -> Square:
        row, column = map(int, reply.split(","))
        return row, column

    def play(self, seat: int, move: Square) -> None:
        row, column = move
        self.lengths[row:] = [min(length, column) for length in self.lengths[row:]]
        self.mover = 1 - seat

    def scores(self) -> list[int]:
        return [int(self.to_move() is None and self.mover == seat) for seat in (0, 1)]

    def rows(self) -> list[str]:
        rows = [("#" * length).ljust(7, ".") for length in self.lengths]
        return [rows[0].replace("#", "!", 1), *rows[1:]]

    def cell(self, move: Square) -> Square:
        return move


testgame.serve(Chomp)
