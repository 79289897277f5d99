// A team's games, with filters that lead to those that went wrong.

import { token } from "./board.js";
import { oddEnding } from "./cards.js";
import { address, html, paint, sectionHead } from "./dom.js";
import { teamLink } from "./names.js";
import { option, setOption } from "./place.js";
import { known } from "./source.js";
import { capitalised, count } from "./words.js";

/** @import {GameLine} from "./tournament_types.js" */

const GAMES_AT_A_TIME = 200;

/** @type {Record<string, (game: GameLine, seat: number) => boolean>} */
const FILTERS = {
  all: () => true,
  forfeited: ({ points, fault, ruled }, seat) => points[seat] === 0 && fault !== null && !ruled,
  lost: ({ points }, seat) => points[seat] === 0,
  drawn: ({ points }, seat) => points[seat] === 0.5,
  won: ({ points }, seat) => points[seat] === 1,
  ruled: ({ ruled }) => ruled,
};

/** @param {HTMLElement} panel @param {GameLine[]} games @param {string} name @param {string} [opponent] */
export function paintGameList(panel, games, name, opponent) {
  const chosen = Object.keys(FILTERS).find((kind) => kind === option("show")) ?? "all";
  const listed = Number(option("listed")) || GAMES_AT_A_TIME;
  const gamesOf = (/** @type {string} */ kind) =>
    games.filter((game) => FILTERS[kind](game, game.names.indexOf(name)));
  const setting = (/** @type {string} */ key, /** @type {string} */ value) => () => {
    setOption(key, value);
    paintGameList(panel, games, name, opponent);
  };
  const filter = (/** @type {string} */ kind) => {
    const [size, isChosen] = [gamesOf(kind).length, kind === chosen];
    const attributes = {
      "aria-pressed": String(isChosen),
      "data-filter": kind,
      onclick: setting("show", kind),
    };
    return (
      (size > 0 || isChosen) &&
      html("button", attributes, `${capitalised(kind)} `, html("small", {}, size))
    );
  };
  const shown = gamesOf(chosen);
  const everyone = html("a", { href: address("team", name) }, "Show all opponents");
  paint(
    panel,
    sectionHead(
      count(games.length, "game") + (opponent ? ` against ${opponent}` : ""),
      opponent && everyone,
    ),
    html("div.filters", { role: "group", "aria-label": "Show" }, Object.keys(FILTERS).map(filter)),
    html(
      "ul.game-list",
      {},
      shown.slice(0, listed).map((game) => gameItem(game, name)),
    ),
    shown.length > listed &&
      html("button", { onclick: setting("listed", String(listed + GAMES_AT_A_TIME)) }, "Show more"),
  );
}

/** @param {GameLine} game @param {string} name */
function gameItem(game, name) {
  const seat = game.names.indexOf(name);
  const result = ["lost", "drew", "won"][2 * game.points[seat]];
  const how = oddEnding(game, seat ? ["the opponent", "it"] : ["it", "the opponent"]);
  const score =
    known.about.scenery.score_unit && !how && `${game.scores[seat]}–${game.scores[1 - seat]}`;
  return html(
    "li",
    {},
    html("span.result", { class: result }, capitalised(result)),
    token(seat),
    html(
      "span.opponent",
      {},
      teamLink(game.names[1 - seat]),
      how && html("small.how", {}, capitalised(how)),
    ),
    html("span.final-score", {}, score),
    html("a.replay", { href: address("game", game.id) }, "Replay"),
  );
}
