"""Four in a row. Pieces drop to the lowest empty cell of a column."""

from __future__ import annotations

import testgame


class Connect(testgame.Game[int]):
    """A move is a column, counted from 0."""

    reply_form = "the number of a column"

    def start(self) -> None:
        width, height = self.number("columns", 4, 20), self.number("rows", 4, 20)
        self.board = [["."] * width for _ in range(height)]
        self.mover = 0
        self.won_by: int | None = None

    def to_move(self) -> int | None:
        is_over = self.won_by is not None or "." not in self.board[0]
        return None if is_over else self.mover

    def legal_moves(self, seat: int) -> list[int]:
        return [column for column, top in enumerate(self.board[0]) if top == "."]

    def greeting(self, seat: int) -> str:
        return "xo"[seat]

    def question(self, seat: int) -> str:
        return " ".join(self.rows())

    def parse(self, seat: int, reply: str) -> int:
        return int(reply)

    def play(self, seat: int, move: int) -> None:
        row, column = self.cell(move)
        self.board[row][column] = "xo"[seat]
        for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
            if self.run_from(row, column, down, right) + self.run_from(row, column, -down, -right) > 4:
                self.won_by = seat
        self.mover = 1 - seat

    def run_from(self, row: int, column: int, down: int, right: int) -> int:
        piece, length = self.board[row][column], 0
        while 0 <= row < len(self.board) and 0 <= column < len(self.board[0]):
            if self.board[row][column] != piece:
                break
            row, column, length = row + down, column + right, length + 1
        return length

    def scores(self) -> tuple[int, int]:
        return int(self.won_by == 0), int(self.won_by == 1)

    def rows(self) -> list[str]:
        return ["".join(row) for row in self.board]

    def board_layout(self) -> testgame.Squares:
        return testgame.Squares(columns=range(len(self.board[0])), colours=["red", "yellow"])

    def cell(self, move: int) -> tuple[int, int]:
        return sum(row[move] == "." for row in self.board) - 1, move


testgame.serve(Connect)
