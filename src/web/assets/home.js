// The front page and the projector's page: the standings beside the games in play.

import { bracketTree } from "./bracket.js";
import { liveCard, resultCard } from "./cards.js";
import { ARROWS, address, html, notice, paint, sectionHead } from "./dom.js";
import { known } from "./source.js";
import { standingsTable } from "./standings.js";
import { count } from "./words.js";

/** @import {View} from "./types.js" */

const PROJECTOR_ROWS = 17;
const PROJECTOR_BOARDS = 4;
/** How many of a bracket's last rounds fit on the projector. */
const PROJECTOR_ROUNDS = 4;
const SLIDE_MS = 10_000;

/** @param {HTMLElement[]} cards */
function cardGrid(cards) {
  return html("div.cards", {}, cards);
}

/** @returns {View} */
export function homeView() {
  const [table, playing, latest] = [html("section.panel"), html("section"), html("section")];
  const showResults = () => {
    const { standings, notes, latest: games } = known.overview;
    const footnotes = notes.map((note) => html("p.footnote", {}, note));
    paint(
      table,
      sectionHead("Standings", count(standings.length, "team")),
      standingsTable(standings),
      footnotes,
    );
    const cards = games.length
      ? cardGrid(games.map(resultCard))
      : notice("No game has finished yet.");
    paint(latest, sectionHead("Latest games"), cards);
  };
  const showBoards = () => {
    const { running, in_play: inPlay, boards } = known.live;
    playing.hidden = !running;
    const shown = boards.length < inPlay ? `${boards.length} of ` : "";
    paint(
      playing,
      sectionHead("In play", shown + count(inPlay, "game")),
      cardGrid(boards.map(liveCard)),
    );
  };
  playing.className = "playing";
  return {
    element: html("div.home", {}, table, html("div.stack", {}, playing, latest)),
    showResults,
    showBoards,
  };
}

/** Nobody scrolls a projector, so long standings are shown a slide at a time. @returns {View} */
export function projectorView() {
  const [table, games] = [html("section.panel"), html("section")];
  let slide = 0;
  const showResults = () => {
    const { standings, bracket } = known.overview;
    const pages = Math.ceil(standings.length / PROJECTOR_ROWS);
    const firstRound = Math.max(0, bracket.length - PROJECTOR_ROUNDS);
    const hasBracket = bracket[firstRound]?.some((tie) => tie.entrants.some(Boolean)) ?? false;
    const slides = pages + Number(hasBracket);
    const page = (((slide % slides) + slides) % slides) - Number(hasBracket);
    if (page < 0) return paint(table, sectionHead("Bracket"), bracketTree(firstRound));
    const size = Math.ceil(standings.length / pages);
    const [from, to] = [page * size, Math.min((page + 1) * size, standings.length)];
    const range = pages > 1 ? `${from + 1}–${to} of ` : "";
    table.style.setProperty("--rows", String(Math.max(size, 9)));
    paint(
      table,
      sectionHead("Standings", range + count(standings.length, "team")),
      standingsTable(standings.slice(from, to)),
    );
  };
  const showBoards = () => {
    const { running, in_play: inPlay, boards } = known.live;
    const cards = [...boards.map(liveCard), ...known.overview.latest.map(resultCard)];
    const head = running
      ? sectionHead("In play", count(inPlay, "game"))
      : sectionHead("Latest games");
    paint(games, head, cardGrid(cards.slice(0, PROJECTOR_BOARDS)));
  };
  const turn = (/** @type {number} */ by) => {
    slide += by;
    showResults();
  };
  const timer = setInterval(turn, SLIDE_MS, 1);
  const onKey = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Escape") location.hash = address();
    else turn(ARROWS[key]?.[0] ?? 0);
  };
  const element = html("div.home.wall", {}, table, games);
  return {
    element,
    title: "Projector",
    showResults,
    showBoards,
    onKey,
    close: () => clearInterval(timer),
  };
}
