// A game in words: its last move, and how it ended.

import { html } from "./dom.js";
import { known } from "./source.js";
import { capitalised, duration } from "./words.js";

/** @import {Conclusion, GameReplay} from "./types.js" */

/** The move that led to `ply`, after any pass that a quick reply would hide. @param {GameReplay} replay @param {number} ply */
export function story({ moves, shots, opening_plies: openingPlies }, ply) {
  const { pass, seats } = known.about;
  const told = (/** @type {number} */ at) => {
    const [{ move, ms }, seat] = [moves[at], capitalised(seats[shots[at].turn ?? 0])];
    if (move === pass) return [html("b.pass", {}, `${seat} had no move, and passed. `)];
    const took = at < openingPlies ? "as the set opening" : `in ${duration(ms)}`;
    const verb = shots[at - 1]?.turn === shots[at].turn ? "moved again, with" : "played";
    return [`${seat} ${verb} `, html("b", {}, move), ` ${took}.`];
  };
  const plies = moves[ply - 2]?.move === pass ? [ply - 2, ply - 1] : [ply - 1];
  return html("p.story", {}, ply > 0 ? plies.flatMap(told) : "The start.");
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
