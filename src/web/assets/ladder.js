// What a ladder adds: who moved, which version played, and a team's rounds.

import { html, sectionHead, svg } from "./dom.js";
import { teamLink } from "./names.js";
import { known } from "./source.js";
import { count, halves, signed } from "./words.js";

/** @import {History, Placing, Row} from "./tournament_types.js" */

/** @typedef {Placing & {round: number, began: number, field: number}} Step */

const MOST_MOVERS = 4;

/** The places gained since the round before. @param {Row} row */
function climb({ rank, ladder }) {
  return ladder?.previous_rank ? ladder.previous_rank - rank : 0;
}

/** @param {Row} row */
export function movement(row) {
  const [places, round] = [climb(row), known.overview.round?.number ?? 0];
  if (round > 1 && row.ladder?.previous_rank === null) return html("span.movement", {}, "new");
  const title = `${places > 0 ? "Up" : "Down"} ${count(Math.abs(places), "place")}`;
  const look = { class: places > 0 ? "up" : "down", title };
  return (
    places !== 0 && html("span.movement", look, `${places > 0 ? "▲" : "▼"}${Math.abs(places)}`)
  );
}

/** @param {Row} row */
export function versionTag({ ladder }) {
  const isNew = ladder && ladder.version > 1 && ladder.since_round === known.overview.round?.number;
  return isNew && html("span.tag", {}, `new: v${ladder.version}`);
}

/** Why an older version plays, if one does. @param {Row} row */
export function rejection({ name, ladder }) {
  const rejected = known.overview.round?.rejected.find((one) => one.name === name);
  if (!rejected) return null;
  const newest = rejected.version === null ? "Its newest version" : `Version ${rejected.version}`;
  return `${newest} is not playing: ${rejected.problem.replace(/\.$/, "")}. Version ${ladder?.version} plays on.`;
}

export function movers() {
  const { round, standings } = known.overview;
  const sorted = [...standings].sort((a, b) => climb(b) - climb(a));
  const up = sorted.filter((row) => climb(row) > 0).slice(0, MOST_MOVERS);
  const down = sorted.filter((row) => climb(row) < 0).slice(-MOST_MOVERS);
  const item = (/** @type {Row} */ row) =>
    html("li", {}, movement(row), teamLink(row.name), html("small", {}, `to ${row.rank}`));
  if (!round || up.length + down.length === 0) return [];
  const aside = known.overview.progress.complete ? null : "so far";
  return [
    sectionHead(`Since round ${round.number - 1}`, aside),
    html("ul.movers", {}, [...up, ...down].map(item)),
  ];
}

/** @param {History} history @param {string} name */
export function teamHistory({ rounds }, name) {
  const steps = rounds.flatMap(({ round, began_at_ms: began, standings }) =>
    standings
      .filter((one) => one.name === name)
      .map((one) => ({ ...one, round, began, field: standings.length })),
  );
  const row = (/** @type {Step} */ { round, began, version, rank, points, rating }) => {
    const day = new Date(began).toLocaleDateString("en", { month: "short", day: "numeric" });
    const cells = [
      round,
      day,
      version,
      rank,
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
    sectionHead("Round by round", "A ring marks a new version"),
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
