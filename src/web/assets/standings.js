// The table of standings, with each rating's interval drawn on one scale.

import { html } from "./dom.js";
import { hasEstimates, likelyRanks } from "./estimates.js";
import { movement, rejectionTag, versionTag } from "./ladder.js";
import { teamLink } from "./names.js";
import { briefNotes, outTag } from "./notes.js";
import { known } from "./source.js";
import { halves, signed } from "./words.js";

/** @import {Row} from "./tournament_types.js" */

/** @param {Row[]} rows Some or all of the standings. */
export function standingsTable(rows) {
  const ends = known.overview.standings.flatMap((row) => [
    row.rating_low ?? 0,
    row.rating_high ?? 0,
  ]);
  const [least, most] = [Math.min(-100, ...ends), Math.max(100, ...ends)];
  const across = (/** @type {number} */ elo) =>
    `${((100 * (elo - least)) / (most - least)).toFixed(1)}%`;
  const heading = (/** @type {string} */ tag, /** @type {string} */ text, title = "") =>
    html(tag, { scope: "col", title }, text);
  const isEstimated = hasEstimates();
  const headings = [
    ...(isEstimated
      ? [
          heading("th.rank", "Est.", "Estimated rank, by rating"),
          heading("th.likely", "Likely", "The ranks that the team is likely to lie between"),
        ]
      : [heading("th.rank", "#", "Rank")]),
    heading("th.team", "Team"),
    heading("th.points", "Points"),
    heading("th.games", "Games"),
    heading("th.record", "W–D–L", "Wins, draws and losses"),
    known.about.scenery.score_unit && heading("th.margin", "Diff", "Score difference"),
    heading("th.rating", "Rating", "On the Elo scale, where the field's mean is 0"),
    heading("th.interval", "Likely range", "The 95% interval of the rating"),
  ];
  return html(
    "table.standings",
    { class: isEstimated && "estimated" },
    html("thead", {}, html("tr", {}, headings)),
    html(
      "tbody",
      {},
      rows.map((row) => standingsRow(row, across, isEstimated)),
    ),
  );
}

/** @param {Row} row @param {(elo: number) => string} across @param {boolean} isEstimated */
function standingsRow(row, across, isEstimated) {
  const hasMedal = row.rank <= 3 && row.points > 0;
  const tag = outTag(row.name);
  return html(
    "tr",
    { class: tag && "out" },
    isEstimated
      ? [html("td.rank", {}, row.estimate?.rank ?? "–"), html("td.likely", {}, likelyRanks(row))]
      : html("td.rank", {}, html("span", { class: hasMedal && `medal-${row.rank}` }, row.rank)),
    html(
      "th.team",
      { scope: "row" },
      html("div", {}, teamLink(row.name), movement(row)),
      html("div.remarks", {}, tag, versionTag(row), rejectionTag(row.name), briefNotes(row)),
    ),
    html("td.points", {}, halves(row.points)),
    html("td.games", {}, row.played),
    html("td.record", {}, `${row.wins}–${row.draws}–${row.losses}`),
    known.about.scenery.score_unit && html("td.margin", {}, signed(row.score_diff)),
    html("td.rating", {}, row.rating === null ? "–" : signed(row.rating)),
    html("td.interval", {}, interval(row, across)),
  );
}

/** @param {Row} row */
export function intervalText({ rating_low: low, rating_high: high }) {
  return low === null || high === null ? "" : `${signed(low)} to ${signed(high)}`;
}

/** @param {Row} row @param {(elo: number) => string} across */
function interval(row, across) {
  const { rating, rating_low: low, rating_high: high } = row;
  if (rating === null || low === null || high === null) return null;
  const style = `--low: ${across(low)}; --at: ${across(rating)}; --high: ${across(high)}; --zero: ${across(0)}`;
  const words = intervalText(row);
  const drawn = [html("span.span"), html("span.mark")];
  return html("div.scale", { style, role: "img", "aria-label": words, title: words }, drawn);
}
