// While a round robin is unfinished, ranks are estimated from the ratings, and points do not give them.

import { html } from "./dom.js";
import { known } from "./source.js";

/** @import {Row} from "./tournament_types.js" */

export function hasEstimates() {
  return known.overview.standings.some((row) => row.estimate);
}

/** @param {Row} row */
export function shownRank(row) {
  return hasEstimates() ? row.estimate?.rank : row.rank;
}

/** The heading over the table. */
export function standingsTitle() {
  return hasEstimates() ? "Estimated standings" : "Standings";
}

/** The places that a team is likely to rank between. @param {Row} row */
export function likelyRanks({ estimate }) {
  if (!estimate) return "";
  const { best, worst } = estimate;
  return best === worst ? String(best) : `${best}–${worst}`;
}

export function estimatesNote() {
  return (
    hasEstimates() &&
    html(
      "p.footnote.estimates",
      {},
      "Ranks are estimated from the ratings, and the likely ranks hold the true one about 9 times in 10. ",
      "Points cannot be compared yet, since the teams have met different opponents.",
    )
  );
}
