// The entry point: routes each address to its page, and keeps that page current.

import { bracketView } from "./bracket.js";
import { listen } from "./connection.js";
import { crosstableView } from "./crosstable.js";
import { notice, paint } from "./dom.js";
import { GameView } from "./game.js";
import { homeView } from "./home.js";
import { takeKey } from "./key.js";
import { mastheadParts, staleness } from "./masthead.js";
import { addressParts, arrive } from "./place.js";
import { projectorView } from "./projector.js";
import { explain, isStatic, known, load, throttled } from "./source.js";
import { teamView } from "./team.js";
import { restoreTheme } from "./theme.js";

/** @import {View} from "./types.js" */

const RESULTS_PAUSE_MS = 1000;
const CLOCK_TICK_MS = 100;

const [masthead, trouble, mainElement] = ["masthead", "trouble", "page"].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

/** @type {View | undefined} */
let view;
/** Why the last attempt to load the results failed, if it did. */
let failure = "";
let pendingFrame = 0;

/** @returns {View} */
function chooseView() {
  const [kind = "", first = "", second] = addressParts();
  const { only_game: onlyGame } = known.about;
  if (onlyGame) return new GameView(onlyGame, second);
  switch (kind) {
    case "":
      return homeView();
    case "projector":
      return projectorView();
    case "crosstable":
      return crosstableView();
    case "bracket":
      return bracketView();
    case "team":
      return teamView(first, second);
    case "game":
      return new GameView(first, second);
    default:
      return { element: notice("There is no such page."), showResults() {} };
  }
}

async function navigate() {
  takeKey();
  const scroll = arrive();
  view?.close?.();
  const opened = (view = chooseView());
  document.title = [opened.title, known.about.title].filter(Boolean).join(" · ");
  document.documentElement.classList.toggle("on-the-wall", opened.element.matches(".wall"));
  mainElement.replaceChildren(opened.element);
  mainElement.focus({ preventScroll: true });
  scrollTo(0, 0);
  opened.showBoards?.();
  await attempt(async () => opened.showResults());
  if (scroll && view === opened) scrollTo(0, scroll);
}

/**
 * If `work` fails, the old results stay on screen, and loading them is tried again.
 * @param {() => Promise<void>} work
 */
async function attempt(work) {
  showLive();
  try {
    await work();
    failure = "";
  } catch (error) {
    failure = explain(error);
    if (!known.offline && !isStatic) refreshResults();
  }
  showLive();
}

const refreshResults = throttled(
  () =>
    attempt(async () => {
      if (!known.about.only_game) known.overview = await load("overview");
      await view?.showResults();
    }),
  RESULTS_PAUSE_MS,
);

/** Draws at most once a frame, however fast the moves come. */
function showLive() {
  pendingFrame ||= requestAnimationFrame(() => {
    pendingFrame = 0;
    paint(masthead, mastheadParts());
    paint(trouble, staleness() || failure);
    trouble.hidden = !trouble.textContent;
    view?.showBoards?.();
  });
}

async function start() {
  restoreTheme();
  // The key has to be stored before anything can reload the page.
  addEventListener("hashchange", takeKey);
  known.about = await load("about");
  if (!known.about) throw new Error("This site is incomplete; copy all of its folder.");
  if (!known.about.only_game) known.overview = await load("overview");
  addEventListener("hashchange", navigate);
  addEventListener("keydown", (event) => {
    const isTyped = event.target instanceof Element && event.target.matches("[type=search]");
    const isOurs = !(
      isTyped ||
      event.defaultPrevented ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey
    );
    if (isOurs) view?.onKey?.(event);
  });
  navigate();
  if (isStatic) return;
  const onResults = () => {
    showLive();
    // A game's own page needs no overview, so it need not wait for one.
    if (view instanceof GameView && !view.replay?.ending) view.showResults();
    refreshResults();
  };
  listen(onResults, showLive);
  setInterval(() => known.live.boards.length && showLive(), CLOCK_TICK_MS);
}

start().catch((error) => {
  paint(mainElement, notice(explain(error)));
  const retry = () =>
    load("about").then(
      () => location.reload(),
      () => {},
    );
  if (!isStatic) setInterval(retry, 5 * RESULTS_PAUSE_MS);
});
