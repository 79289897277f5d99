// A knockout's bracket, and the groups that lead to it.

import { html, notice, paint, sectionHead } from "./dom.js";
import { groupTable, whoGoesThrough } from "./groups.js";
import { teamLink } from "./names.js";
import { outTag } from "./notes.js";
import { known } from "./source.js";
import { halves, roundName } from "./words.js";

/** @import {Tie} from "./tournament_types.js" */
/** @import {View} from "./types.js" */

/** @returns {View} */
export function bracketView() {
  const element = html("div.stack");
  const showResults = () => {
    const { bracket, groups } = known.overview;
    const empty = groups.length ? "It is drawn when the groups are over." : "There is no knockout.";
    const ties = "A level match goes to score difference, then to the higher seed";
    paint(
      element,
      html(
        "section.panel",
        {},
        sectionHead("Bracket", ties),
        bracket.length ? bracketTree(0) : notice(empty),
      ),
      groups.length > 0 &&
        html(
          "section.panel",
          {},
          sectionHead("Groups", whoGoesThrough()),
          html(
            "div.groups",
            {},
            groups.map((_, group) => groupTable(group)),
          ),
        ),
    );
  };
  return { element, title: "Bracket", showResults };
}

/** @param {number} firstRound The rounds before it are left out. */
export function bracketTree(firstRound) {
  const { bracket, standings } = known.overview;
  const column = (/** @type {string} */ name, /** @type {HTMLElement[]} */ boxes) =>
    html(
      "div.round",
      {},
      html("h3", {}, name),
      boxes.map((box) => html("div.slot", {}, box)),
    );
  const rounds = bracket.map((ties, round) =>
    column(
      roundName(bracket.length - round),
      ties.map((tie) => tieBox(tie, round)),
    ),
  );
  // The champion is first in the standings. That is the final's winner, unless it was withdrawn.
  const [first, second] = standings;
  const isOver = bracket[bracket.length - 1][0].winner !== null;
  const winner = isOver && first.withdrawn === null && second.rank > 1 && first.name;
  const champion = html(
    "div.tie.champion",
    { class: !winner && "open" },
    winner ? teamLink(winner) : "?",
  );
  const columns = [...rounds.slice(firstRound), column("Champion", [champion])];
  return html("div.bracket", { tabindex: 0, role: "group", "aria-label": "Bracket" }, columns);
}

/** @param {Tie} tie @param {number} round */
export function tieBox({ entrants, points, winner }, round) {
  const isBye = round === 0 && entrants.includes(null);
  const isBegun = !isBye && (winner !== null || points[0] + points[1] > 0);
  const side = (/** @type {string | null} */ name, /** @type {number} */ at) =>
    html(
      "div.entrant",
      { class: winner !== null && (name === winner ? "won" : "lost") },
      name === null ? html("span.name.open", {}, isBye ? "bye" : "…") : teamLink(name),
      html("b", {}, isBegun && halves(points[at])),
      name !== null && outTag(name),
    );
  return html("div.tie", { class: isBye && "bye" }, entrants.map(side));
}
