// The rules of Othello.
#pragma once

#include <array>
#include <vector>

// Column and row, from 0 at the top left.
struct Move {
    int x;
    int y;

    [[nodiscard]] bool isPass() const { return x < 0; }
};

constexpr Move PASS{-1, -1};

enum class Disc { None, Black, White };

class Board {
public:
    Board() {
        discs[3][3] = discs[4][4] = Disc::White;
        discs[3][4] = discs[4][3] = Disc::Black;
    }

    // An empty board, on which put() can set up any position.
    explicit Board(Disc mover) : toMove(mover) {}

    void put(Disc disc, const std::vector<Move>& squares) {
        for (const Move at : squares) discs[at.x][at.y] = disc;
    }

    // The discs that the side to move would turn over. A move is legal if there are any.
    [[nodiscard]] std::vector<Move> flips(Move move) const {
        std::vector<Move> turned;
        if (!holds(move, Disc::None)) return turned;
        for (const int dx : {-1, 0, 1}) {
            for (const int dy : {-1, 0, 1}) {
                std::vector<Move> line;
                Move next{move.x + dx, move.y + dy};
                for (; holds(next, waiting()); next = {next.x + dx, next.y + dy}) line.push_back(next);
                if (holds(next, toMove)) turned.insert(turned.end(), line.begin(), line.end());
            }
        }
        return turned;
    }

    [[nodiscard]] std::vector<Move> legalMoves() const {
        std::vector<Move> legal;
        for (int x = 0; x < 8; x++) {
            for (int y = 0; y < 8; y++) {
                if (!flips({x, y}).empty()) legal.push_back({x, y});
            }
        }
        return legal;
    }

    void play(Move move) {
        if (!move.isPass()) {
            for (const Move turned : flips(move)) discs[turned.x][turned.y] = toMove;
            discs[move.x][move.y] = toMove;
        }
        toMove = waiting();
    }

    [[nodiscard]] int count(Disc disc) const {
        int found = 0;
        for (const auto& column : discs) {
            for (const Disc held : column) found += held == disc ? 1 : 0;
        }
        return found;
    }

    [[nodiscard]] Disc mover() const { return toMove; }

    [[nodiscard]] Disc waiting() const { return toMove == Disc::Black ? Disc::White : Disc::Black; }

private:
    [[nodiscard]] bool holds(Move at, Disc disc) const {
        return at.x >= 0 && at.x < 8 && at.y >= 0 && at.y < 8 && discs[at.x][at.y] == disc;
    }

    std::array<std::array<Disc, 8>, 8> discs{};
    Disc toMove = Disc::Black;
};
