"""Reads a line for each turn, such as `b .../.r./... swap`, and prints a cell or "swap".

The line has the bot's colour, the rows from the top, and "swap" if it may swap or else "-". Red
joins the top to the bottom, and blue joins the sides. A swap changes both bots' colours.
"""

import sys
from string import ascii_lowercase


def choose(colour: str, rows: list[str], may_swap: bool) -> str:
    """Swaps for a stone in the centre. Otherwise keeps close to the straight way between its edges."""
    side, middle = range(len(rows)), len(rows) // 2
    if may_swap and rows[middle][middle] != ".":
        return "swap"
    empty = [(row, column) for row in side for column in side if rows[row][column] == "."]
    along, across = (0, 1) if colour == "r" else (1, 0)
    row, column = min(empty, key=lambda cell: (abs(cell[across] - middle), abs(cell[along] - middle)))
    return f"{ascii_lowercase[column]}{row + 1}"


def main() -> None:
    print("ready", flush=True)
    for line in sys.stdin:
        colour, board, offer = line.split()
        print(choose(colour, board.split("/"), offer == "swap"), flush=True)


if __name__ == "__main__":
    main()
