// A team's page: its standing, its rounds in a ladder, and its games.

import { cardGrid, liveCard } from "./cards.js";
import { html, notice, paint, sectionHead } from "./dom.js";
import { estimatesNote, hasEstimates, likelyRanks } from "./estimates.js";
import { paintGameList } from "./game_list.js";
import { movement, rejection, teamHistory, withRound } from "./ladder.js";
import { footnote, notesOn } from "./notes.js";
import { known, load } from "./source.js";
import { intervalText } from "./standings.js";
import { count, halves, signed } from "./words.js";

/** @import {GameLine, Row} from "./tournament_types.js" */
/** @import {View} from "./types.js" */

/**
 * @param {string} name
 * @param {string} [opponent] Lists only the games against this team.
 * @returns {View}
 */
export function teamView(name, opponent) {
  const [summary, rounds, list] = [0, 1, 2].map((at) => html("section.panel", { hidden: at > 0 }));
  const playing = html("section");

  const showResults = async () => {
    const { standings, entrants, round } = known.overview;
    const row = standings.find((row) => row.name === name);
    paint(summary, row ? teamSummary(row) : absence(name));
    if (!row) return;
    const [games, history] = await Promise.all([
      load(`teams/${entrants.indexOf(name)}`),
      round && load("history"),
    ]);
    [list.hidden, rounds.hidden] = [false, !history];
    paint(rounds, history && teamHistory(history, name));
    const isListed = (/** @type {GameLine} */ game) => !opponent || game.names.includes(opponent);
    paintGameList(list, games.filter(isListed), name, opponent);
  };

  const showBoards = () => {
    const boards = known.live.boards.filter((board) => board.names.includes(name));
    playing.hidden = boards.length === 0;
    paint(playing, sectionHead(withRound("In play")), cardGrid(boards.map(liveCard)));
  };

  const element = html("div.stack.team-page", {}, summary, rounds, list, playing);
  return { element, title: name, showResults, showBoards };
}

/** The page of a name that is not in the standings. @param {string} name */
function absence(name) {
  const rejected = rejection(name);
  if (!rejected) return notice("There is no such team in this tournament.");
  return [html("h2.team-name", { dir: "auto" }, name), notice(rejected)];
}

/** @param {Row} row */
function teamSummary(row) {
  const fact = (
    /** @type {string} */ term,
    /** @type {import("./dom.js").Child} */ value,
    aside = "",
  ) => html("div", {}, html("dt", {}, term), html("dd", {}, value, html("small", {}, aside)));
  const [{ score_unit: unit }, rejected] = [known.about.scenery, rejection(row.name)];
  const field = `of ${known.overview.standings.length}`;
  return [
    html("h2.team-name", { dir: "auto" }, row.name),
    row.withdrawn !== null && notice("It was withdrawn."),
    rejected && notice(rejected),
    row.failed_step && notice(`It forfeits its games: ${row.problem ?? "it could not be started"}`),
    html(
      "dl.facts",
      {},
      hasEstimates()
        ? fact(
            "Estimated rank",
            row.estimate?.rank ?? "–",
            row.estimate && `likely ${likelyRanks(row)} ${field}`,
          )
        : fact("Rank", html("span", {}, row.rank, " ", movement(row)), field),
      fact("Points", halves(row.points), `from ${count(row.played, "game")}`),
      fact(
        "Won–drawn–lost",
        `${row.wins}–${row.draws}–${row.losses}`,
        count(row.forfeits, "forfeit"),
      ),
      unit && fact("Difference", signed(row.score_diff), unit),
      row.rating !== null && fact("Rating", signed(row.rating), intervalText(row)),
      row.ladder && fact("Version", row.ladder.version, `since round ${row.ladder.since_round}`),
    ),
    estimatesNote(),
    ...notesOn(row).map(footnote),
  ];
}
