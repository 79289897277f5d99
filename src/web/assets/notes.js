// Explains the numbers in the standings that do not follow from a team's games alone.

import { address, html } from "./dom.js";
import { hasEstimates } from "./estimates.js";
import { known } from "./source.js";
import { capitalised, count, halves, roundName } from "./words.js";

/** @import {FailedStep, StaffDecision, Row} from "./tournament_types.js" */

/** @typedef {{brief: string, full: string, game?: string}} Note */

/** @type {Record<FailedStep, string>} */
export const FAILURES = { fetch: "not fetched", build: "does not build", start: "does not start" };

/** Why a team is out of the running, in a word or two, if it is. @param {string} name */
export function whyOut(name) {
  const row = known.overview.standings.find((one) => one.name === name);
  if (!row) return undefined;
  return row.withdrawn !== null ? "withdrawn" : row.failed_step && FAILURES[row.failed_step];
}

/** Every table and bracket puts this under a team's name. @param {string} name */
export function outTag(name) {
  const why = whyOut(name);
  return why && html("span.tag", {}, why);
}

/** The last round of the knockout that a team was in, plus one if it won that round. @param {string} name */
function stageOf(name) {
  const { bracket } = known.overview;
  const round = bracket.findLastIndex((ties) => ties.some((tie) => tie.entrants.includes(name)));
  return round + Number(bracket[round]?.some((tie) => tie.winner === name) ?? false);
}

/** @param {Row} row @returns {Note | false} */
function stageNote({ name }) {
  const { bracket } = known.overview;
  if (!bracket.length) return false;
  const stage = stageOf(name);
  const reached = stage < 0 ? "group stage" : roundName(bracket.length - stage).toLowerCase();
  return { brief: reached, full: `Teams rank first by the round that they reached: ${reached}.` };
}

/** @param {Row} row @returns {Note | false} */
function tieNote(row) {
  const isLevel = (/** @type {Row} */ other) =>
    other.points === row.points &&
    other.rank !== row.rank &&
    other.withdrawn === null &&
    stageOf(other.name) === stageOf(row.name);
  const full =
    "It is level on points with others. The games between them decide, and then the score difference.";
  return known.overview.standings.some(isLevel) && { brief: "tie-break", full };
}

/** @param {StaffDecision} decision @returns {Note} */
function decisionNote({ kind, game, reason }) {
  const full = `${capitalised(kind)} of ${game.names.join(" against ")}: ${reason}`;
  return {
    brief: kind,
    full: kind === "ruling" ? full.replace(" of ", " on ") : full,
    game: game.id,
  };
}

/** @param {Row} row @returns {Note[]} */
export function notesOn(row) {
  const { decisions, games_per_pair: games } = known.overview;
  const byes = count(row.byes, "bye");
  const notes = [
    row.withdrawn === null && stageNote(row),
    row.byes > 0 && {
      brief: byes,
      full: `Its points include ${halves(row.byes * games)} for ${byes}. A round sat out counts as won.`,
    },
    row.withdrawn === null && row.played > 0 && !hasEstimates() && tieNote(row),
    row.reruns > 0 &&
      !row.ladder && {
        brief: "rebuilt",
        full: "It was built again, and all its games were replayed.",
      },
    ...decisions.filter(({ game }) => game.names.includes(row.name)).map(decisionNote),
  ];
  return notes.filter((note) => note !== false);
}

/** A word for each note, which leads to its game or to the team's page. @param {Row} row */
export function briefNotes(row) {
  const link = (/** @type {Note} */ { brief, full, game }) =>
    html(
      "a",
      { href: game ? address("game", game) : address("team", row.name), title: full },
      brief,
    );
  const notes = notesOn(row);
  return notes.length > 0 && html("small.notes", {}, notes.map(link));
}

/** @param {Note} note */
export function footnote({ full, game }) {
  return html(
    "p.footnote",
    {},
    full,
    " ",
    game && html("a", { href: address("game", game) }, "Replay"),
  );
}

export function footnotes() {
  const { notes, decisions } = known.overview;
  return [...notes.map((full) => ({ brief: "", full })), ...decisions.map(decisionNote)].map(
    footnote,
  );
}
