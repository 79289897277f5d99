// An Othello bot. Make choose() better, and print your debugging to std::cerr.
#include <iostream>
#include <sstream>
#include <string>

#include "board.hpp"
#include "minimax.hpp"

namespace {

// TODO: this avoids the corners, and so loses nearly every game. Weigh the squares better.
int worth([[maybe_unused]] const Board& board, Move move) {
    const bool isCorner = move.x % 7 == 0 && move.y % 7 == 0;
    return isCorner ? -1 : 0;
}

// msLeft is the time for the whole rest of the game, or -1 if there is no clock.
Move choose(const Board& board, [[maybe_unused]] long msLeft) {
    Move best = PASS;
    for (const Move move : board.legalMoves()) {
        if (best.isPass() || worth(board, move) > worth(board, best)) best = move;
    }
    return best;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: player Black|White\n";
        return 2;
    }
    const Disc own = std::string(argv[1]) == "Black" ? Disc::Black : Disc::White;
    Board board;
    // The referee sees a line only once it is flushed. "+openings" tells it that this bot can start
    // from moves that were chosen for it.
    std::cout << "ready +openings\n" << std::flush;

    for (std::string line; std::getline(std::cin, line);) {
        Move move = PASS;
        if (line.rfind("opening", 0) == 0) {
            std::istringstream moves(line.substr(line.find(' ')));
            while (moves >> move.x >> move.y) board.play(move);
            continue;
        }
        long msLeft = -1;
        std::istringstream(line) >> move.x >> move.y >> msLeft;
        // On the first turn of a game there is no move of the opponent's to make.
        if (board.mover() != own) board.play(move);
        move = choose(board, msLeft);
        board.play(move);
        std::cout << move.x << ' ' << move.y << '\n' << std::flush;
    }
}
