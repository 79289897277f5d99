"""Hex. Red joins the top to the bottom with a chain of stones, and blue joins the sides.

Red begins. In place of its first move the second seat may swap: it takes over red and red's
stone, and the first seat goes on as blue.
"""

from __future__ import annotations

from string import ascii_lowercase

import testgame

NEIGHBOURS = (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)


class Hex(testgame.Game[str]):
    """A move is "swap" or a cell such as "c2", which is in the third column and the second row."""

    reply_form = "a cell such as c2, or swap"

    def start(self) -> None:
        self.size = self.number("size", 2, 19)
        side = range(self.size)
        self.cells = {f"{ascii_lowercase[column]}{row + 1}": (row, column) for row in side for column in side}
        self.owners: dict[testgame.Cell, int] = {}
        self.red, self.moves_made = 0, 0
        self.won_by: int | None = None

    def to_move(self) -> int | None:
        return self.moves_made % 2 if self.won_by is None else None

    def legal_moves(self, seat: int) -> list[str]:
        empty = [name for name, cell in self.cells.items() if cell not in self.owners]
        return [*empty, "swap"] if self.moves_made == 1 else empty

    def question(self, seat: int) -> str:
        colours = str.maketrans("xo", "rb" if self.red == 0 else "br")
        board = "/".join(self.rows()).translate(colours)
        return f"{'r' if seat == self.red else 'b'} {board} {'swap' if self.moves_made == 1 else '-'}"

    def play(self, seat: int, move: str) -> None:
        self.moves_made += 1
        if move == "swap":
            self.red, self.owners = seat, dict.fromkeys(self.owners, seat)
            return
        self.owners[self.cells[move]] = seat
        axis = 0 if seat == self.red else 1
        if {0, self.size - 1} <= {cell[axis] for cell in self.chain(self.cells[move])}:
            self.won_by = seat

    def chain(self, start: testgame.Cell) -> set[testgame.Cell]:
        """The stones that are joined to this one."""
        found, waiting = {start}, [start]
        while waiting:
            row, column = waiting.pop()
            for down, right in NEIGHBOURS:
                cell = row + down, column + right
                if cell not in found and self.owners.get(cell) == self.owners[start]:
                    found.add(cell)
                    waiting.append(cell)
        return found

    def scores(self) -> tuple[int, int]:
        return int(self.won_by == 0), int(self.won_by == 1)

    def rows(self) -> list[str]:
        side = range(self.size)
        return ["".join("xo."[self.owners.get((row, column), 2)] for column in side) for row in side]

    def board_layout(self) -> testgame.Hexagons:
        return testgame.Hexagons(
            columns=ascii_lowercase[: self.size],
            rows=range(1, self.size + 1),
            colours=["red", "blue"] if self.red == 0 else ["blue", "red"],
            edges=[self.red, 1 - self.red],
        )

    def cell(self, move: str) -> testgame.Cell | None:
        return self.cells.get(move)


testgame.serve(Hex)
