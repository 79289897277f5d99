// Small boards that link to their games.

import { boardPicture, token } from "./board.js";
import { address, html } from "./dom.js";
import { teamName } from "./names.js";
import { known, usedNow } from "./source.js";
import { capitalised, clockFace } from "./words.js";

/** @import {GameLine} from "./tournament_types.js" */
/** @import {Board, Diagram} from "./types.js" */

/**
 * The time left, or in an untimed game the time used.
 * @param {number} usedMs @param {number} movesMade
 */
export function clockText(usedMs, movesMade) {
  const { clock_ms: clock, increment_ms: increment } = known.about;
  return clockFace(clock === null ? usedMs : clock + increment * movesMade - usedMs);
}

/** How a game ended, if by a forfeit or a ruling. @param {GameLine} game @param {string[]} names What to call the seats. */
export function oddEnding({ ruled, fault, points }, names) {
  if (ruled) return "by a ruling";
  if (!fault) return "";
  return points[0] === points[1] ? "both forfeited" : `${names[points.indexOf(0)]} ${fault}`;
}

/** @param {HTMLElement[]} cards */
export function cardGrid(cards) {
  return html("div.cards", {}, cards);
}

/** @param {Board} board */
export function liveCard(board) {
  const { id, names, shot, ply, last } = board;
  const clocks = usedNow(board).map((used, seat) => clockText(used, board.moves_made[seat]));
  const news = last ? `Move ${ply}: ${last.move}` : board.is_withheld ? "In play" : "No moves yet";
  const footer = board.is_starting ? "Starting" : news;
  return card(id, shot, footer, (seat) => ({
    name: names[seat],
    figure: clocks[seat],
    score: board.is_withheld ? null : shot.scores[seat],
    stressed: seat === board.asked,
  }));
}

/** @param {[GameLine, Diagram]} finished */
export function resultCard([game, shot]) {
  const { id, names, points } = game;
  const seats = known.about.seats.map(capitalised);
  const result = points.includes(1) ? `${seats[points.indexOf(1)]} won` : "Drawn";
  const footer = game.ruled ? "Set by a ruling" : oddEnding(game, seats) || result;
  return card(id, shot, footer, (seat) => ({
    name: names[seat],
    figure: "",
    score: game.scores[seat],
    stressed: points[seat] === 1,
  }));
}

/**
 * @param {string} id
 * @param {Diagram} shot
 * @param {string} footer
 * @param {(seat: number) => {name: string, figure: string, score: number | null, stressed: boolean}} sideOf
 */
function card(id, shot, footer, sideOf) {
  const side = (/** @type {number} */ seat) => {
    const { name, figure, score, stressed } = sideOf(seat);
    return html(
      "span.side",
      { class: stressed && "stressed" },
      token(seat, shot),
      teamName(name),
      html("span.figure", {}, figure),
      known.about.scenery.score_unit && html("b", {}, score),
    );
  };
  const caption = html("span.footer", {}, footer);
  return html(
    "a.card",
    { href: address("game", id) },
    boardPicture(shot),
    side(0),
    side(1),
    caption,
  );
}
