// Your minimax search. Test it with: make testminimax && ./testminimax
#pragma once

#include "board.hpp"

// Returns the best move for the side to move, looking `depth` moves ahead and scoring a board by
// the difference in discs. A depth of 2 is your move and the opponent's reply.
//
// TODO: write this. To try a move, copy the board and call play() on the copy.
inline Move minimax([[maybe_unused]] const Board& board, [[maybe_unused]] int depth) {
    return PASS;
}
