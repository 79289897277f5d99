"""Pig: roll a die as often as you dare. A 1 loses the turn's points, and holding banks them."""

from __future__ import annotations

import testgame


class Pig(testgame.Game[str]):
    """A bot is started for each move, with its score, the opponent's and the turn's as arguments."""

    def start(self) -> None:
        self.target = self.number("target", 1, 200)
        self.banked, self.at_stake, self.mover = [0, 0], 0, 0

    def to_move(self) -> int | None:
        return None if max(self.banked) >= self.target else self.mover

    def legal_moves(self, seat: int) -> list[str]:
        return ["roll", "hold"] if self.at_stake else ["roll"]

    def question(self, seat: int) -> testgame.Run:
        return testgame.Run(self.banked[seat], self.banked[1 - seat], self.at_stake)

    def play(self, seat: int, move: str) -> None:
        if move == "hold":
            self.banked[seat] += self.at_stake
        elif (die := self.random.randint(1, 6)) > 1:
            self.at_stake += die
            return
        self.at_stake, self.mover = 0, 1 - seat

    def scores(self) -> list[int]:
        return self.banked

    def caption(self) -> str:
        return f"At stake: {self.at_stake}. The first to {self.target} wins."


testgame.serve(Pig)
