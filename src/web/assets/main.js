// The entry point: routes each address to its page, and draws the masthead.

import { bracketView } from "./bracket.js";
import { crosstableView } from "./crosstable.js";
import { address, html, icon, notice, paint } from "./dom.js";
import { GameView } from "./game.js";
import { homeView, projectorView } from "./home.js";
import { takeKey } from "./mover.js";
import { explain, isStatic, known, listen, load, throttled } from "./source.js";
import { teamView } from "./team.js";
import { count, roughly } from "./words.js";

/** @import {View} from "./types.js" */

const RESULTS_PAUSE_MS = 1000;
const CLOCK_TICK_MS = 100;
const THEME_ITEM = "testgame-theme";
const THEME_ICON = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zm0 2v14a7 7 0 0 1 0-14z";

const masthead = /** @type {HTMLElement} */ (document.getElementById("masthead"));
const mainElement = /** @type {HTMLElement} */ (document.getElementById("page"));

/** @type {View | undefined} */
let view;
let pendingFrame = 0;

function addressParts() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return ["unreadable"];
  }
}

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
  view?.close?.();
  const opened = (view = chooseView());
  document.title = [opened.title, known.about.title].filter(Boolean).join(" · ");
  document.documentElement.classList.toggle("on-the-wall", opened.element.matches(".wall"));
  mainElement.replaceChildren(opened.element);
  mainElement.focus({ preventScroll: true });
  scrollTo(0, 0);
  showLive();
  try {
    await opened.showResults();
  } catch (error) {
    opened.element.before(notice(explain(error)));
  }
}

const refreshResults = throttled(async () => {
  try {
    if (!known.about.only_game) known.overview = await load("overview");
    await view?.showResults();
  } catch (error) {
    // Keep the old results on screen. The masthead shows whether the server is offline.
    console.warn(error);
    if (!known.offline) refreshResults();
  }
  showLive();
}, RESULTS_PAUSE_MS);

/** Draws at most once a frame, however fast the moves come. */
function showLive() {
  pendingFrame ||= requestAnimationFrame(() => {
    pendingFrame = 0;
    drawMasthead();
    view?.showBoards?.();
  });
}

function drawMasthead() {
  const { title, only_game: onlyGame } = known.about;
  const emblem = html("img", { src: "icon.svg", alt: "" });
  const theme = { "aria-label": "Light or dark", title: "Light or dark", onclick: switchTheme };
  paint(
    masthead,
    html("h1", {}, html("a", { href: address() }, emblem, html("span", {}, title))),
    html("nav", {}, !onlyGame && tabs()),
    runState(),
    html("button.theme", theme, icon(THEME_ICON)),
  );
}

function tabs() {
  const hasBracket = ["knockout", "groups"].includes(known.overview.schedule.kind);
  const [current = ""] = addressParts();
  const kinds = {
    "": "Standings",
    bracket: "Bracket",
    crosstable: "Crosstable",
    projector: "Projector",
  };
  return Object.entries(kinds)
    .filter(([kind]) => hasBracket || kind !== "bracket")
    .map(([kind, words]) =>
      html("a", { href: address(kind), "aria-current": kind === current && "page" }, words),
    );
}

function runState() {
  const progress = known.progress ?? known.overview.progress;
  if (!progress) return html("div.run");
  const {
    complete,
    games_played: played,
    games_scheduled: scheduled,
    remaining_ms: remaining,
  } = progress;
  const isLive = known.live.running && !complete;
  const idle = isStatic ? "Unfinished" : known.offline ? "Offline" : "Paused";
  const pill = html(
    "span.pill",
    { class: isLive && "live" },
    complete ? "Final" : isLive ? "Live" : idle,
  );
  if (known.about.only_game) return html("div.run", {}, pill);
  const games = (complete ? "" : `${played.toLocaleString("en")} of `) + count(scheduled, "game");
  return html(
    "div.run",
    {},
    pill,
    html("span.played", {}, games),
    isLive && remaining !== null && html("span.remaining", {}, `about ${roughly(remaining)} left`),
    !complete && html("progress", { max: scheduled, value: played, "aria-label": "Games played" }),
  );
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme
    ? dataset.theme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  try {
    localStorage.setItem(THEME_ITEM, dataset.theme);
  } catch {
    // Without storage the choice lasts until a reload.
  }
}

function restoreTheme() {
  try {
    document.documentElement.dataset.theme = localStorage.getItem(THEME_ITEM) ?? "";
  } catch {
    // Without storage the system's theme is used.
  }
}

async function start() {
  restoreTheme();
  known.about = await load("about");
  if (!known.about) throw new Error("This site is incomplete; copy all of its folder.");
  if (!known.about.only_game) known.overview = await load("overview");
  addEventListener("hashchange", navigate);
  addEventListener("keydown", (event) => {
    const isOurs = !(event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey);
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

start().catch((error) => paint(mainElement, notice(explain(error))));
