"""The prizes 1 to N go in turn. Both seats bid one of their cards 1 to N at once, and the higher wins."""

from __future__ import annotations

import testgame


class Bids(testgame.Game[int]):
    def start(self) -> None:
        self.cards = [list(range(1, self.number("prizes", 1, 50) + 1)) for _ in range(2)]
        self.bids: list[list[int]] = [[], []]

    def to_move(self) -> int | None:
        return testgame.BOTH if self.cards[1] else None

    def legal_moves(self, seat: int) -> list[int]:
        return list(self.cards[seat])

    def question(self, seat: int) -> str:
        return f"bid {self.time_left_ms[seat]} {' '.join(map(str, self.cards[seat]))}"

    def news(self, seat: int) -> str:
        return f"opponent {self.bids[1 - seat][-1]}"

    def farewell(self, seat: int) -> str:
        return "end"

    def play(self, seat: int, move: int) -> None:
        self.cards[seat].remove(move)
        self.bids[seat].append(move)

    def scores(self) -> list[int]:
        rounds = list(enumerate(zip(*self.bids), 1))
        return [sum(prize for prize, bids in rounds if bids[own] > bids[1 - own]) for own in (0, 1)]

    def caption(self) -> str:
        return f"Cards left: {self.cards[0]} and {self.cards[1]}."


testgame.serve(Bids)
