// The assignment's test of minimax. White is to move:
//
//      0 1 2 3 4 5
//   2  . X . . . .      X is Black
//   3  X O X X X X      O is White
//
// (6, 3) turns over the most discs, but Black's reply takes them all back.
#include <iostream>

#include "minimax.hpp"

int main() {
    Board board(Disc::White);
    board.put(Disc::Black, {{1, 2}, {0, 3}, {2, 3}, {3, 3}, {4, 3}, {5, 3}});
    board.put(Disc::White, {{1, 3}});
    const Move move = minimax(board, 2);
    if (move.x == 1 && move.y == 1) {
        std::cout << "Correct move: (1, 1)\n";
    } else if (move.isPass()) {
        std::cout << "Wrong move: got PASS, expected (1, 1)\n";
    } else {
        std::cout << "Wrong move: got (" << move.x << ", " << move.y << "), expected (1, 1)\n";
    }
}
