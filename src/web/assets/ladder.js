// What a ladder adds: who moved, which version played, and a team's rounds.

import { address, html, sectionHead, svg } from "./dom.js";
import { shownRank } from "./estimates.js";
import { teamLink } from "./names.js";
import { FAILURES } from "./notes.js";
import { known } from "./source.js";
import { count, halves, signed } from "./words.js";

/** @import {History, Placing, Row} from "./tournament_types.js" */

/** @typedef {Placing & {round: number, began: number, field: number}} Step */

const MOST_MOVERS = 4;

/** A team's rank in the round that movements are measured from, if it had one. @param {string} name */
function earlierRank(name) {
  const ranks = known.overview.baseline?.ranks ?? {};
  return Object.hasOwn(ranks, name) ? ranks[name] : null;
}

/** The places gained since that round, by the rank that is shown. @param {Row} row */
function climb(row) {
  const rank = shownRank(row);
  return rank === undefined ? 0 : (earlierRank(row.name) ?? rank) - rank;
}

/** @param {Row} row */
export function movement(row) {
  const [places, { baseline }] = [climb(row), known.overview];
  if (!baseline) return false;
  if (earlierRank(row.name) === null) return html("span.movement", {}, "new");
  const title = `${places > 0 ? "Up" : "Down"} ${count(Math.abs(places), "place")} since round ${baseline.round}`;
  const look = { class: places > 0 ? "up" : "down", title };
  return (
    places !== 0 && html("span.movement", look, `${places > 0 ? "▲" : "▼"}${Math.abs(places)}`)
  );
}

/** @param {Row} row */
export function versionTag({ ladder }) {
  const { baseline } = known.overview;
  const isNew = ladder && baseline && ladder.version > 1 && ladder.since_round > baseline.round;
  return isNew && html("span.tag", {}, `new: v${ladder.version}`);
}

/** Adds the round's number to a heading, in a ladder. @param {string} heading */
export function withRound(heading) {
  const { round } = known.overview;
  return round ? `${heading}, round ${round.number}` : heading;
}

/** @param {string} name */
function rejectionOf(name) {
  return known.overview.round?.rejected.find((one) => one.name === name);
}

/** Marks a team whose newest version is not playing. @param {string} name */
export function rejectionTag(name) {
  const rejected = rejectionOf(name);
  if (!rejected) return null;
  const version = rejected.version === null ? "" : `v${rejected.version} `;
  const words = version + FAILURES[rejected.failed_step];
  return html("a.tag.rejected", { href: address("team", name), title: rejection(name) }, words);
}

/** Why a team's newest version is not playing, if it is not. @param {string} name */
export function rejection(name) {
  const rejected = rejectionOf(name);
  if (!rejected) return null;
  const problem = rejected.problem.replace(/\.$/, "");
  const playing = known.overview.standings.find((row) => row.name === name)?.ladder;
  if (!playing) return `It has not joined yet: ${problem}.`;
  const newest = rejected.version === null ? "Its newest version" : `Version ${rejected.version}`;
  return `${newest} is not playing: ${problem}. Version ${playing.version} plays on.`;
}

/** The new teams that have no version to play with, and so no row in the standings. */
export function waitingTeams() {
  const { round, entrants } = known.overview;
  return (round?.rejected ?? []).map(({ name }) => name).filter((name) => !entrants.includes(name));
}

/** @param {string[]} names */
export function waitingList(names) {
  const item = (/** @type {string} */ name) => html("li", {}, teamLink(name), rejectionTag(name));
  return html("div.waiting", {}, html("h3", {}, "Not joined yet"), html("ul", {}, names.map(item)));
}

export function movers() {
  const { baseline, standings } = known.overview;
  const sorted = [...standings].sort((a, b) => climb(b) - climb(a));
  const up = sorted.filter((row) => climb(row) > 0).slice(0, MOST_MOVERS);
  const down = sorted.filter((row) => climb(row) < 0).slice(-MOST_MOVERS);
  const item = (/** @type {Row} */ row) =>
    html("li", {}, movement(row), teamLink(row.name), html("small", {}, `to ${shownRank(row)}`));
  if (!baseline || up.length + down.length === 0) return [];
  const aside = known.overview.progress.complete ? null : "so far";
  return [
    sectionHead(`Since round ${baseline.round}`, aside),
    html("ul.movers", {}, [...up, ...down].map(item)),
  ];
}

/** @param {History} history @param {string} name */
export function teamHistory({ rounds }, name) {
  const steps = rounds.flatMap(({ round, began_at_ms: began, standings }) =>
    standings
      .filter((one) => one.name === name)
      .map((one) => ({
        ...one,
        rank: one.estimate?.rank ?? one.rank,
        round,
        began,
        field: standings.length,
      })),
  );
  const row = (/** @type {Step} */ { round, began, version, rank, estimate, points, rating }) => {
    const day = new Date(began).toLocaleDateString("en", { month: "short", day: "numeric" });
    const cells = [
      round,
      day,
      version,
      estimate ? `est. ${rank}` : rank,
      halves(points),
      rating === null ? "–" : signed(rating),
    ];
    return html(
      "tr",
      {},
      cells.map((cell) => html("td", {}, cell)),
    );
  };
  const headings = ["Round", "Day", "Version", "Rank", "Points", "Rating"].map((text) =>
    html("th", {}, text),
  );
  const table = html(
    "table.rounds",
    {},
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, [...steps].reverse().map(row)),
  );
  const rated = steps.filter(({ rating }) => rating !== null);
  return [
    sectionHead(
      "Round by round",
      steps.some(({ estimate }) => estimate)
        ? "A ring marks a new version. An unfinished round's rank is an estimate"
        : "A ring marks a new version",
    ),
    html(
      "div.trends",
      {},
      trend(
        "Rank",
        steps,
        ({ rank }) => -rank,
        (height) => String(-height),
      ),
      trend("Rating", rated, ({ rating }) => rating ?? 0, signed),
    ),
    html("details", {}, html("summary", {}, "As a table"), table),
  ];
}

/**
 * @param {string} title @param {Step[]} steps
 * @param {(step: Step) => number} heightOf @param {(height: number) => string} label
 */
function trend(title, steps, heightOf, label) {
  if (steps.length === 0) return null;
  const heights = steps.map(heightOf);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const [first, last] = [steps[0].round, steps[steps.length - 1].round];
  const x = (/** @type {number} */ round) =>
    52 + 258 * (last > first ? (round - first) / (last - first) : 0.5);
  const y = (/** @type {number} */ height) =>
    10 + 80 * (high > low ? (high - height) / (high - low) : 0.5);
  const dot = (/** @type {Step} */ step, /** @type {number} */ at) => {
    const isNew = at > 0 && step.version !== steps[at - 1].version;
    const words = svg(
      "title",
      {},
      `Round ${step.round}, version ${step.version}: ${label(heights[at])}`,
    );
    return svg(
      "circle",
      { class: isNew && "new", cx: x(step.round), cy: y(heights[at]), r: isNew ? 4.5 : 2.5 },
      words,
    );
  };
  const level = (/** @type {number} */ height) => [
    svg("line", { x1: 46, x2: 316, y1: y(height), y2: y(height) }),
    svg("text.level", { x: 40, y: y(height) + 4 }, label(height)),
  ];
  return html(
    "figure.trend",
    {},
    html("figcaption", {}, title),
    svg(
      "svg",
      {
        viewBox: "0 0 320 115",
        role: "img",
        "aria-label": `${title}: ${heights.map(label).join(", ")}`,
      },
      [...new Set([low, high])].flatMap(level),
      [...new Set([first, last])].map((round) => svg("text", { x: x(round), y: 111 }, `R${round}`)),
      svg("polyline", {
        points: steps.map(({ round }, at) => `${x(round)},${y(heights[at])}`).join(" "),
      }),
      steps.map(dot),
    ),
  );
}
