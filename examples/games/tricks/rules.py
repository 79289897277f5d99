"""Each seat gets six of the cards 1 to 20, and puts one aside face down. Five tricks follow.

The second card has to be odd or even as the first is, if it can. The higher card of that kind
takes the trick, and leads the next.
"""

from __future__ import annotations

import testgame
from cards import Table


class Tricks(testgame.Game[int]):
    def start(self) -> None:
        deck = self.random.sample(range(1, 21), 12)
        self.hands = [sorted(deck[:6]), sorted(deck[6:])]
        self.taken, self.mover = [0, 0], 0
        self.led: int | None = None

    def to_move(self) -> int | None:
        return self.mover if self.hands[self.mover] else None

    def legal_moves(self, seat: int) -> list[int]:
        following = [card for card in self.hands[seat] if self.led and card % 2 == self.led % 2]
        return following or list(self.hands[seat])

    def greeting(self, seat: int) -> testgame.New:
        return testgame.New(seat)

    def question(self, seat: int) -> testgame.Call:
        return testgame.Call("play", Table(self.hands[seat], self.legal_moves(seat), self.led))

    def play(self, seat: int, move: int) -> None:
        self.hands[seat].remove(move)
        self.mover = 1 - seat
        if len(self.hands[seat]) == 5:
            return
        if self.led is None:
            self.led = move
            return
        self.mover = seat if move % 2 == self.led % 2 and move > self.led else 1 - seat
        self.taken[self.mover] += 1
        self.led = None

    def scores(self) -> list[int]:
        return self.taken

    def public_name(self, seat: int, move: int) -> str:
        return "aside" if len(self.hands[seat]) == 6 else self.name(move)

    def caption(self) -> str:
        return f"On the table: {self.led or 'nothing'}."

    def view(self, seat: int) -> str:
        return f"Your hand: {' '.join(map(str, self.hands[seat]))}"


testgame.serve(Tricks)
