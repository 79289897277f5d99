from cards import Table


class Agent:
    def __init__(self, seat: int) -> None:
        self.seat = seat

    def play(self, table: Table) -> int:
        print("my hand is", table.hand)
        return min(table.playable) if len(table.hand) == 6 else max(table.playable)
