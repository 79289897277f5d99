// The projector's page. Nobody scrolls it, so the tables are shown a slide at a time, in whole names.

import { bracketTree, tieBox } from "./bracket.js";
import { cardGrid, liveCard, resultCard } from "./cards.js";
import { ARROWS, address, html, paint, sectionHead } from "./dom.js";
import { standingsTitle } from "./estimates.js";
import { groupTable, whoGoesThrough } from "./groups.js";
import { withRound } from "./ladder.js";
import { known } from "./source.js";
import { standingsTable } from "./standings.js";
import { count, roundName } from "./words.js";

/** @import {View} from "./types.js" */

/** @typedef {() => HTMLElement[]} Slide */

const SLIDE_MS = 10_000;
const SLIDE_ROWS = 14;
const SLIDE_TIES = 8;
const SLIDE_BOARDS = 4;
/** How many of a bracket's last rounds are drawn as a tree. Earlier ones are lists. */
const TREE_ROUNDS = 3;

/** Splits into even `[from, to]` ranges of at most `most`. @param {number} items @param {number} most */
function evenParts(items, most) {
  const parts = Math.ceil(items / most);
  return Array.from({ length: parts }, (_, at) =>
    [at, at + 1].map((end) => Math.round((end * items) / parts)),
  );
}

/** @returns {Slide[]} */
function bracketSlides() {
  const { bracket } = known.overview;
  const firstInTree = Math.max(0, bracket.length - TREE_ROUNDS);
  const hasTree = bracket[firstInTree]?.some((tie) => tie.entrants.some(Boolean));
  const lists = bracket.slice(0, firstInTree).map((all, round) => {
    const ties = all.filter((tie) => tie.entrants.every(Boolean));
    return evenParts(ties.length, SLIDE_TIES).map(([from, to]) => () => [
      sectionHead(
        roundName(bracket.length - round),
        `${from + 1}–${to} of ${count(ties.length, "tie")}`,
      ),
      html(
        "div.ties",
        {},
        ties.slice(from, to).map((tie) => tieBox(tie, round)),
      ),
    ]);
  });
  const tree = () => [sectionHead("Bracket"), bracketTree(firstInTree)];
  return [...(hasTree ? [tree] : []), ...lists.reverse().flat()];
}

/** @returns {Slide[]} */
function groupSlides() {
  const tables = known.overview.groups.flatMap((rows, group) =>
    evenParts(rows.length, SLIDE_ROWS).map(([from, to]) => [group, from, to]),
  );
  const tallest = Math.max(...tables.map(([, from, to]) => to - from + 1));
  return evenParts(tables.length, Math.max(1, Math.floor(SLIDE_ROWS / tallest))).map(
    ([first, end]) =>
      () => [
        sectionHead("Groups", whoGoesThrough()),
        ...tables.slice(first, end).map(([group, from, to]) => groupTable(group, from, to)),
      ],
  );
}

/** @returns {Slide[]} */
function standingsSlides() {
  const { standings, groups, bracket } = known.overview;
  // Points from different groups cannot be compared.
  if (groups.length && !bracket.length) return [];
  return evenParts(standings.length, SLIDE_ROWS).map(([from, to]) => () => {
    const range = to - from < standings.length ? `${from + 1}–${to} of ` : "";
    return [
      sectionHead(withRound(standingsTitle()), range + count(standings.length, "team")),
      standingsTable(standings.slice(from, to)),
    ];
  });
}

/** Makes the type smaller until all of the slide shows. @param {HTMLElement} panel */
function fitSlide(panel) {
  for (let scale = 1.3; scale > 0.5; scale -= 0.05) {
    panel.style.setProperty("--scale", String(scale));
    if (panel.scrollHeight <= panel.clientHeight) return;
  }
}

/** @returns {View} */
export function projectorView() {
  const [panel, games] = [html("section.panel"), html("section.boards")];
  let [slide, timer] = [0, 0];
  const showResults = () => {
    const slides = [...bracketSlides(), ...groupSlides(), ...standingsSlides()];
    slide = (slide + slides.length) % slides.length || 0;
    paint(panel, slides[slide]?.(), html("small.slide", {}, `${slide + 1} / ${slides.length}`));
    fitSlide(panel);
  };
  const showBoards = () => {
    const { running, in_play: inPlay, boards } = known.live;
    const cards = [...boards.map(liveCard), ...known.overview.latest.map(resultCard)];
    const head = running
      ? sectionHead("In play", count(inPlay, "game"))
      : sectionHead("Latest games");
    paint(games, head, cardGrid(cards.slice(0, SLIDE_BOARDS)));
  };
  const turn = (/** @type {number} */ by) => {
    slide += by;
    showResults();
    clearTimeout(timer);
    timer = setTimeout(turn, SLIDE_MS, 1);
  };
  const onKey = (/** @type {KeyboardEvent} */ { key }) => {
    if (key === "Escape") location.hash = address();
    else turn(ARROWS[key]?.[0] ?? 0);
  };
  const close = () => {
    clearTimeout(timer);
    removeEventListener("resize", showResults);
  };
  timer = setTimeout(turn, SLIDE_MS, 1);
  addEventListener("resize", showResults);
  return {
    element: html("div.home.wall", {}, panel, games),
    title: "Projector",
    showResults,
    showBoards,
    onKey,
    close,
  };
}
