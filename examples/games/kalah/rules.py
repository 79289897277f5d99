"""Kalah without captures: sow a pit's seeds onward, and move again if the last falls in your store."""

from __future__ import annotations

import testgame

PITS = 6


class Kalah(testgame.Game[int]):
    def start(self) -> None:
        # Each side's pits, and then its store.
        self.sides = [[self.number("seeds", 1, 9)] * PITS + [0] for _ in range(2)]
        self.mover = 0

    def to_move(self) -> int | None:
        return self.mover if self.legal_moves(0) and self.legal_moves(1) else None

    def legal_moves(self, seat: int) -> list[int]:
        return [pit for pit in range(PITS) if self.sides[seat][pit]]

    def question(self, seat: int) -> testgame.Call:
        # The list becomes the arguments of the constructor of Board.
        return testgame.Call("choose", [self.sides[seat], self.sides[1 - seat]], self.time_left_ms[seat] or -1)

    def play(self, seat: int, move: int) -> None:
        circuit = [(seat, pit) for pit in range(PITS + 1)] + [(1 - seat, pit) for pit in range(PITS)]
        seeds, self.sides[seat][move] = self.sides[seat][move], 0
        for step in range(1, seeds + 1):
            side, pit = circuit[(move + step) % len(circuit)]
            self.sides[side][pit] += 1
        self.mover = seat if (move + seeds) % len(circuit) == PITS else 1 - seat

    def scores(self) -> list[int]:
        return [sum(side) if self.to_move() is None else side[PITS] for side in self.sides]

    def rows(self) -> list[str]:
        south, north = ("".join(str(seeds) if seeds < 10 else "+" for seeds in side[:PITS]) for side in self.sides)
        return [north[::-1], south]

    def cell(self, move: int) -> tuple[int, int]:
        return (1, move) if self.mover == 0 else (0, PITS - 1 - move)


testgame.serve(Kalah)
