// The table of each group that leads to a knockout.

import { html } from "./dom.js";
import { teamLink } from "./names.js";
import { outTag } from "./notes.js";
import { known } from "./source.js";
import { halves, signed } from "./words.js";

/** @import {GroupRow} from "./tournament_types.js" */

export function whoGoesThrough() {
  return `The best ${known.overview.schedule.advance} of each go through`;
}

/** @param {number} group @param {number} [from] @param {number} [to] The places to show. */
export function groupTable(group, from = 0, to = Infinity) {
  const { groups, bracket } = known.overview;
  const hasScores = known.about.scenery.score_unit !== null;
  const row = (
    /** @type {GroupRow} */ { name, points, played, score_diff: diff },
    /** @type {number} */ at,
  ) =>
    html(
      "tr",
      { class: bracket[0]?.some((tie) => tie.entrants.includes(name)) && "through" },
      html("td.rank", {}, played ? from + at + 1 : "–"),
      html(
        "th.team",
        { scope: "row" },
        html("div", {}, teamLink(name)),
        html("div.remarks", {}, outTag(name)),
      ),
      html("td.points", {}, halves(points)),
      html("td.played", {}, played),
      hasScores && html("td.margin", {}, signed(diff)),
    );
  const headings = [
    html("th.rank", {}, "#"),
    html("th.team", {}, `Group ${group + 1}`),
    html("th.points", {}, "Points"),
    html("th.played", {}, "Games"),
    hasScores && html("th.margin", {}, "Diff"),
  ];
  return html(
    "table.standings.group",
    {},
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, groups[group].slice(from, to).map(row)),
  );
}
