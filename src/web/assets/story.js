// A game in words: its last moves, and how it ended.

import { html } from "./dom.js";
import { known } from "./source.js";
import { capitalised, duration } from "./words.js";

/** @import {Conclusion, GameReplay} from "./types.js" */

/**
 * The moves that led to `ply`. A quick opponent makes its moves faster than anyone can follow, so
 * a person is told of all since their own.
 * @param {GameReplay} replay @param {number} ply @param {number | undefined} ownSeat
 */
export function story({ moves, shots, opening_plies: openingPlies }, ply, ownSeat) {
  const { pass, seats } = known.about;
  if (ply === 0) return html("p.story", {}, "The start.");
  const words = (/** @type {number} */ at) => {
    const [{ move, ms }, seat] = [moves[at], capitalised(seats[shots[at].turn ?? 0])];
    if (move === pass) return [html("b.pass", {}, `${seat} had no move, and passed. `)];
    const took = at < openingPlies ? "as the set opening" : `in ${duration(ms)}`;
    const verb = shots[at - 1]?.turn === shots[at].turn ? "moved again, with" : "played";
    return [`${seat} ${verb} `, html("b", {}, move), ` ${took}. `];
  };
  // Without a board, only the caption tells what a move brought, such as the roll of a die.
  const outcome = (/** @type {number} */ at) => {
    const { caption, rows } = shots[at + 1];
    const isNews = at + 1 < ply && caption && caption !== shots[at].caption;
    return isNews && !known.about.scenery.side && !rows && html("small", {}, `${caption} `);
  };
  const own = shots.slice(0, ply).findLastIndex(({ turn }) => turn === ownSeat);
  let first = ownSeat === undefined ? ply - 1 : Math.max(0, own);
  if (
    moves[first - 1]?.is_with_next ||
    (first === ply - 1 && pass && moves[first - 1]?.move === pass)
  )
    first -= 1;
  const told = moves
    .slice(first, ply)
    .map((_, nth) => html("p", {}, words(first + nth), outcome(first + nth)));
  return html("div.story", {}, html("div", {}, told));
}

/** @param {Conclusion} ending */
export function verdictDetails({ details, last_words: lastWords }) {
  return [
    ...details.map((detail) => html("p.detail", {}, detail)),
    ...lastWords.map((words) => words && html("pre.last-words", {}, words)),
  ];
}

/** Each side's times, which decide an appeal against a timeout. @param {Conclusion} ending */
export function timeTable({ used_ms: charged, cpu_ms: cpu, starved_ms: starved }) {
  const row = (/** @type {string} */ heading, /** @type {(number | null)[]} */ times) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, heading),
      times.map((ms) => html("td", {}, ms === null ? "–" : duration(ms))),
    );
  return html(
    "table.times",
    {},
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        ["Time", ...known.about.seats].map((text) => html("th", {}, text)),
      ),
    ),
    html(
      "tbody",
      {},
      row("Charged", charged),
      row("On a processor", cpu),
      row("Kept waiting by other programs, not charged", starved),
    ),
  );
}

/** @param {string} name @param {string} log */
export function logPanel(name, log) {
  return html(
    "details.panel",
    {},
    html("summary", {}, "The log of ", html("bdi", {}, name)),
    html("pre", {}, log),
  );
}
