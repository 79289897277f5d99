"""What the course hands out to its students."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Table:
    hand: list[int]
    playable: list[int]
    led: int | None
    """The opponent's card, if it played first."""
