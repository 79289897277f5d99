// A team's page: its standing, and each of its games.

import { token } from "./board.js";
import { liveCard, oddEnding } from "./cards.js";
import { address, html, notice, paint, sectionHead, teamLink } from "./dom.js";
import { known, load } from "./source.js";
import { intervalText } from "./standings.js";
import { capitalised, count, halves, signed } from "./words.js";

/** @import {GameLine, Row, View} from "./types.js" */

const GAMES_AT_A_TIME = 200;

/**
 * @param {string} name
 * @param {string} [opponent] Lists only the games against this one.
 * @returns {View}
 */
export function teamView(name, opponent) {
  const [summary, playing, list] = [html("section.panel"), html("section"), html("section.panel")];
  let listed = GAMES_AT_A_TIME;

  const showGames = (/** @type {GameLine[]} */ games) => {
    const onclick = () => {
      listed += GAMES_AT_A_TIME;
      showGames(games);
    };
    const all = html("a", { href: address("team", name) }, "Show all opponents");
    paint(
      list,
      sectionHead(
        count(games.length, "game") + (opponent ? ` against ${opponent}` : ""),
        opponent && all,
      ),
      html(
        "ul.game-list",
        {},
        games.slice(0, listed).map((game) => gameItem(game, name)),
      ),
      games.length > listed && html("button", { onclick }, "Show more"),
    );
  };

  const showResults = async () => {
    const { standings, entrants } = known.overview;
    const row = standings.find((row) => row.name === name);
    list.hidden = !row;
    paint(summary, row ? teamSummary(row) : notice("There is no such team in this tournament."));
    if (!row) return;
    /** @type {GameLine[]} */
    const games = await load(`teams/${entrants.indexOf(name)}`);
    showGames(games.filter((game) => !opponent || game.names.includes(opponent)));
  };

  const showBoards = () => {
    const boards = known.live.boards.filter((board) => board.names.includes(name));
    playing.hidden = boards.length === 0;
    paint(playing, sectionHead("In play"), html("div.cards", {}, boards.map(liveCard)));
  };

  return {
    element: html("div.stack.team-page", {}, summary, list, playing),
    title: name,
    showResults,
    showBoards,
  };
}

/** @param {Row} row */
function teamSummary(row) {
  const fact = (/** @type {string} */ term, /** @type {string | number} */ value, aside = "") =>
    html("div", {}, html("dt", {}, term), html("dd", {}, value, html("small", {}, aside)));
  const { score_unit: unit } = known.about.scenery;
  return [
    html("h2.team-name", { dir: "auto" }, row.name),
    row.withdrawn !== null && notice(`Withdrawn: ${row.withdrawn}`),
    row.problem !== null && notice(`It forfeits its games: ${row.problem}`),
    html(
      "dl.facts",
      {},
      fact("Rank", row.rank, `of ${known.overview.standings.length}`),
      fact("Points", halves(row.points), `from ${count(row.played, "game")}`),
      fact(
        "Won–drawn–lost",
        `${row.wins}–${row.draws}–${row.losses}`,
        count(row.forfeits, "forfeit"),
      ),
      unit && fact("Difference", signed(row.score_diff), unit),
      row.rating !== null && fact("Rating", signed(row.rating), intervalText(row)),
    ),
  ];
}

/** @param {GameLine} game @param {string} name */
function gameItem(game, name) {
  const seat = game.names.indexOf(name);
  const result = ["lost", "drew", "won"][2 * game.points[seat]];
  const score = known.about.scenery.score_unit && `${game.scores[seat]}–${game.scores[1 - seat]}`;
  return html(
    "li",
    {},
    html("span.result", { class: result }, capitalised(result)),
    token(seat),
    html("span.opponent", {}, html("small", {}, "against"), teamLink(game.names[1 - seat])),
    html("span.how", {}, oddEnding(game) || score),
    html("a.replay", { href: address("game", game.id) }, "Replay"),
  );
}
