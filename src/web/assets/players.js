// The two players of a game, with their clocks and scores.

import { token } from "./board.js";
import { clockText } from "./cards.js";
import { html } from "./dom.js";
import { teamLink, teamName } from "./names.js";
import { known, thinkingMs, usedNow } from "./source.js";
import { capitalised, clockFace } from "./words.js";

/** @import {Board, GameReplay} from "./types.js" */

/**
 * While a game is in play, the clocks and the turn are the present ones, whichever move is shown.
 * @param {GameReplay} replay @param {number} ply @param {Board | undefined} board @param {number} seat
 */
export function playerCard(replay, ply, board, seat) {
  const { names, moves, shots, ending } = replay;
  const { scenery, seats, clock_ms: clock, only_game: onlyGame } = known.about;
  const isOver = ending !== null && ply === moves.length;
  const own = moves.slice(0, ply).filter((_, at) => shots[at].turn === seat);
  const recorded = isOver ? ending.used_ms[seat] : own.reduce((sum, { ms }) => sum + ms, 0);
  const time = board
    ? clockText(usedNow(board)[seat], board.moves_made[seat])
    : clockText(recorded, own.length);
  const turn = board ? board.asked : ending && !isOver && shots[ply].turn;
  const hasWon = isOver && ending.winner === seat;
  const limit = known.about.move_limits_ms[seat];
  const forMove = board && limit !== null && limit - (turn === seat ? thinkingMs(board) : 0);
  return html(
    "div.player",
    { class: turn === seat ? "to-move" : hasWon && "winner" },
    token(seat, shots[ply]),
    (onlyGame ? teamName : teamLink)(names[seat]),
    html(
      "span.seat",
      {},
      capitalised(seats[seat]) + (turn === seat ? " to move" : hasWon ? " wins" : ""),
    ),
    html(
      "div.figures",
      {},
      html("span.clock", {}, time, html("small", {}, clock === null ? "used" : "left")),
      typeof forMove === "number" &&
        html("span.clock.for-move", {}, clockFace(forMove), html("small", {}, "this move")),
      scenery.score_unit &&
        !replay.is_withheld &&
        html("span.score", {}, shots[ply].scores[seat], html("small", {}, scenery.score_unit)),
    ),
  );
}
