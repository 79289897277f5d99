// Draws a position of any game, from the scenery and the cells that the game supplies.

import { html, svg } from "./dom.js";
import { known } from "./source.js";

/** @import {Grid, Diagram} from "./types.js" */

/** @typedef {{square: string, mark: string, look: string}} Remark A sign on an empty square. */

/** @type {Element | undefined} */
let backdrop;

/**
 * The size of a position's board, and of the rim that holds its coordinates, in cells.
 * @param {Diagram} shot
 * @returns {Grid}
 */
export function gridOf({ rows = [] }) {
  const { side, columns } = known.about.scenery;
  const width = side || Math.max(1, ...rows.map((row) => [...row].length));
  const height = side || rows.length;
  return { width, height, rim: Math.max(width, height) * (columns.length ? 0.048 : 0.02) };
}

/** @param {number} cell @param {Grid} grid */
export function centre(cell, { width }) {
  return [(cell % width) + 0.5, Math.floor(cell / width) + 0.5];
}

/** @param {number} cell @param {Grid} grid */
export function cellName(cell, { width }) {
  const { columns, rows } = known.about.scenery;
  return `${columns[cell % width] ?? ""}${rows[Math.floor(cell / width)] ?? cell}`;
}

/** A piece of this seat's shade, to stand beside a name. @param {number} seat */
export function token(seat) {
  const { scenery, seats } = known.about;
  return html("span.token", {
    class: scenery.shades[seat],
    role: "img",
    "aria-label": seats[seat],
  });
}

/**
 * @param {Diagram} shot
 * @param {{large?: boolean, hints?: boolean, remarks?: Remark[]}} [detail] A large board has
 *   coordinates.
 */
export function boardPicture(shot, { large = false, hints = false, remarks = [] } = {}) {
  const { side, shades } = known.about.scenery;
  const grid = gridOf(shot);
  if (grid.height === 0) return html("pre.board.plaque", {}, shot.caption ?? "");
  const marks = side
    ? [...shot.cells.replace(/(\d+)(\D)/g, (_, times, mark) => mark.repeat(times))]
    : (shot.rows ?? []).flatMap((row) => [...row, ...".".repeat(grid.width - [...row].length)]);
  // Where every empty cell is legal, hints would add nothing.
  const hint = hints && marks.includes(".") ? "legal" : "empty";
  /** @type {Map<string, string>} */
  const looks = new Map(Object.entries({ x: shades[0], o: shades[1], ".": "empty", " ": "empty" }));
  if (side) looks.set("n", "neutral").set("*", hint);
  const piece = (/** @type {string} */ mark, /** @type {number} */ cell) => {
    const [[cx, cy], look] = [centre(cell, grid), looks.get(mark)];
    if (look) return svg("circle", { class: look, cx, cy, r: mark === "*" ? 0.13 : 0.42 });
    return mark === "#"
      ? svg("rect.block", { x: cx - 0.42, y: cy - 0.42, width: 0.84, height: 0.84, rx: 0.1 })
      : svg("text.letter", { transform: `translate(${cx} ${cy}) scale(0.04)` }, mark);
  };
  const lastMark = (/** @type {number} */ cell) => {
    const [[cx, cy], isOnPiece] = [centre(cell, grid), "xon".includes(marks[cell])];
    const look = { class: !isOnPiece && "vacated", r: isOnPiece ? 0.13 : 0.36 };
    return svg("circle.last", { ...look, cx, cy });
  };
  const remark = (/** @type {Remark} */ { square, mark, look }) => {
    const cell = marks.findIndex((_, at) => cellName(at, grid) === square);
    const transform = `translate(${centre(cell, grid).join(" ")})`;
    const sign = svg("text", { transform: "scale(0.04)" }, mark);
    return svg("g.remark", { class: look, transform }, svg("circle", { r: 0.42 }), sign);
  };
  const rim = large ? grid.rim : 0;
  const box = { x: -rim, y: -rim, width: grid.width + 2 * rim, height: grid.height + 2 * rim };
  const frame = {
    viewBox: Object.values(box).join(" "),
    style: large && `aspect-ratio: ${box.width} / ${box.height}`,
  };
  return svg(
    "svg.board",
    { ...frame, role: "img", "aria-label": describe(marks, grid, large) },
    svg("rect.rim", box),
    side ? scenery() : plainScenery(grid),
    large && coordinates(rim),
    svg("g.pieces", {}, marks.map(piece)),
    svg("polyline.line", { points: (shot.line ?? []).map((at) => centre(at, grid)).join(" ") }),
    remarks.length > 0 ? remarks.map(remark) : (shot.last ?? []).map(lastMark),
  );
}

/** The backdrop of a custom game. @param {Grid} grid */
function plainScenery({ width, height }) {
  const across = Array.from({ length: height + 1 }, (_, at) => `M0 ${at}h${width}`);
  const down = Array.from({ length: width + 1 }, (_, at) => `M${at} 0v${height}`);
  const lines = svg("path", { d: [...across, ...down].join("") });
  return svg("g.plain", {}, svg("rect", { width, height }), lines);
}

/** The board's backdrop: the only markup from the server. It never holds a user's text. */
function scenery() {
  const markup = `<g xmlns="http://www.w3.org/2000/svg">${known.about.scenery.backdrop}</g>`;
  backdrop ??= new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  return document.importNode(backdrop, true);
}

/** @param {number} rim */
function coordinates(rim) {
  const { columns, rows } = known.about.scenery;
  // Labels are scaled down from a large size, since browsers render tiny fonts badly.
  const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
    svg("text", { transform: `translate(${x} ${y}) scale(${rim / 30})` }, text);
  return svg(
    "g.coordinates",
    {},
    columns.map((text, at) => label(text, at + 0.5, -rim / 2)),
    rows.map((text, at) => label(text, -rim / 2, at + 0.5)),
  );
}

/** Words for a screen reader. @param {string[]} marks @param {Grid} grid @param {boolean} inFull */
function describe(marks, grid, inFull) {
  const { seats, scenery } = known.about;
  if (!inFull || !scenery.columns.length) return "The board";
  const held = (/** @type {string} */ own) =>
    marks.flatMap((mark, cell) => (mark === own ? [cellName(cell, grid)] : [])).join(" ") || "none";
  return `The board. ${seats[0]}: ${held("x")}. ${seats[1]}: ${held("o")}.`;
}
