// The title, the tabs, and the state of the run and of the connection.

import { address, html } from "./dom.js";
import { addressParts } from "./place.js";
import { isStatic, known } from "./source.js";
import { themeButton } from "./theme.js";
import { count, roughly } from "./words.js";

export function mastheadParts() {
  const { title, only_game: onlyGame } = known.about;
  const emblem = html("img", { src: "icon.svg", alt: "" });
  return [
    html("h1", {}, html("a", { href: address() }, emblem, html("span", {}, title))),
    html("nav", {}, !onlyGame && tabs()),
    runState(),
    themeButton(),
  ];
}

/** Says why the page may be out of date, or is empty if the page is current. */
export function staleness() {
  if (known.offline) return "The server cannot be reached, so this may be out of date.";
  return known.progress?.is_unreadable
    ? "The server cannot read the results, so this may be out of date."
    : "";
}

function tabs() {
  const hasBracket = known.overview.bracket.length + known.overview.groups.length > 0;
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

/** @param {boolean} isComplete */
function stateName(isComplete) {
  const { round } = known.overview;
  if (staleness()) return known.offline ? "Offline" : "Stale";
  if (isComplete) return round ? `Round ${round.number}` : "Final";
  if (known.live.running) return "Live";
  return isStatic ? "Unfinished" : known.about.only_game ? "Waiting" : "Paused";
}

function runState() {
  const progress = known.progress ?? known.overview.progress;
  if (!progress) return html("div.run");
  const { complete, games_played: played, games_scheduled: scheduled } = progress;
  const state = stateName(complete);
  const pill = html("span.pill", { class: state === "Live" && "live" }, state);
  if (known.about.only_game) return html("div.run", {}, pill);
  const games = (complete ? "" : `${played.toLocaleString("en")} of `) + count(scheduled, "game");
  const remaining = state === "Live" ? progress.remaining_ms : null;
  return html(
    "div.run",
    {},
    pill,
    html("span.played", {}, games),
    remaining !== null && html("span.remaining", {}, `about ${roughly(remaining)} left`),
    !complete && html("progress", { max: scheduled, value: played, "aria-label": "Games played" }),
  );
}
