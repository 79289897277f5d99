#!/usr/bin/env python3
"""The assignment's test of minimax. White is to move:

       0 1 2 3 4 5
    2  . X . . . .      X is Black
    3  X O X X X X      O is White

(6, 3) turns over the most discs, but Black's reply takes them all back.
"""

from bot import PASS, Board, minimax

board = Board()
board.discs = dict.fromkeys([(1, 2), (0, 3), (2, 3), (3, 3), (4, 3), (5, 3)], "Black")
board.discs[1, 3] = "White"
board.mover = "White"

move = minimax(board, 2)
if move == (1, 1):
    print("Correct move: (1, 1)")
else:
    print(f"Wrong move: got {'PASS' if move == PASS else move}, expected (1, 1)")
