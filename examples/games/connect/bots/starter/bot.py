"""Reads its piece, x or o, and then a board for each turn: the rows from the top, between spaces."""

import sys


def choose(rows: list[str], piece: str) -> int:
    """The open column that has most of its own pieces, and then the most central."""
    width = len(rows[0])
    open_columns = [column for column in range(width) if rows[0][column] == "."]
    return max(open_columns, key=lambda at: (sum(row[at] == piece for row in rows), -abs(2 * at - width)))


def main() -> None:
    piece = input()
    print("ready", flush=True)
    for line in sys.stdin:
        print(choose(line.split(), piece), flush=True)


if __name__ == "__main__":
    main()
