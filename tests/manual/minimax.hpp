// A student's answer to the starter's minimax.hpp.
#pragma once

#include <algorithm>

#include "board.hpp"

// The lead in discs that the side to move can count on after `depth` more moves.
inline int lead(const Board& board, int depth) {
    const std::vector<Move> legal = board.legalMoves();
    if (depth == 0 || legal.empty()) return board.count(board.mover()) - board.count(board.waiting());
    int best = -64;
    for (const Move move : legal) {
        Board next = board;
        next.play(move);
        best = std::max(best, -lead(next, depth - 1));
    }
    return best;
}

inline Move minimax(const Board& board, int depth) {
    Move best = PASS;
    int most = -65;
    for (const Move move : board.legalMoves()) {
        Board next = board;
        next.play(move);
        const int worth = -lead(next, depth - 1);
        if (worth > most) {
            best = move;
            most = worth;
        }
    }
    return best;
}
