"""Reads its piece, x or o, and then a line for each turn: the board, and then the legal moves.

The board is its rows from 7 down to 1, between slashes. Each row runs from a to g.
"""

import sys


def choose(rows: list[str], piece: str, moves: list[str]) -> str:
    """The move that ends in the row and the column with most of the men that matter."""
    # A man is best put near its own side's, and best taken from among the opponent's.
    wanted = "xo".replace(piece, "") if moves[0].startswith("x") else piece

    def company(move: str) -> int:
        row, column = 7 - int(move[-1]), "abcdefg".index(move[-2])
        return rows[row].count(wanted) + sum(cells[column] == wanted for cells in rows)

    return max(moves, key=company)


def main() -> None:
    piece = input()
    print("ready", flush=True)
    for line in sys.stdin:
        board, *moves = line.split()
        print(choose(board.split("/"), piece, moves), flush=True)


if __name__ == "__main__":
    main()
