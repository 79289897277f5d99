"""A Gomoku bot for the protocol of files, with the habits of real ones."""

import time
from pathlib import Path

NAME = "sample"
TURN, MOVE, END = Path(f"{NAME}.go"), Path("move_file"), Path("end_game")


def main() -> None:
    free = [(column, str(row)) for row in range(1, 16, 2) for column in "acegikmo"]
    while True:
        while not TURN.exists():
            pass
        if END.exists():
            return
        last = MOVE.read_text().split()
        free = [point for point in free if list(point) != last[1:]]
        column, row = free.pop(0)
        MOVE.write_text(f"{NAME} {column.upper()} {row}")
        while TURN.exists() and not END.exists() and MOVE.read_text().startswith(NAME):
            time.sleep(0.1)


main()
