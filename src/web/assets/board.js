// Draws a position of any game, from the scenery and the cells that the game supplies.

import { html, svg } from "./dom.js";
import { known } from "./source.js";

/** @import {Position} from "./types.js" */

/** @type {Element | undefined} */
let backdrop;

/** The width of the rim that holds the coordinates, in cells. */
export function rimWidth() {
  const { side, columns } = known.about.scenery;
  return side * (columns.length ? 0.048 : 0.02);
}

/** @param {number} cell */
export function centre(cell) {
  const { side } = known.about.scenery;
  return [(cell % side) + 0.5, Math.floor(cell / side) + 0.5];
}

/** @param {number} cell */
export function cellName(cell) {
  const { side, columns, rows } = known.about.scenery;
  return `${columns[cell % side] ?? ""}${rows[Math.floor(cell / side)] ?? cell}`;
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
 * @param {Position} shot
 * @param {{large?: boolean, hints?: boolean}} [detail] A large board has coordinates.
 */
export function boardPicture(shot, { large = false, hints = false } = {}) {
  const { side, shades } = known.about.scenery;
  const rim = large ? rimWidth() : 0;
  const marks = shot.cells.replace(/(\d+)(\D)/g, (_, times, mark) => mark.repeat(times));
  // Where every empty cell is legal, hints would add nothing.
  const hint = hints && marks.includes(".") ? "legal" : "empty";
  /** @type {Record<string, string>} */
  const looks = { x: shades[0], o: shades[1], n: "neutral", "*": hint, ".": "empty" };
  const piece = (/** @type {string} */ mark, /** @type {number} */ cell) => {
    const [cx, cy] = centre(cell);
    return svg("circle", { class: looks[mark], cx, cy, r: mark === "*" ? 0.13 : 0.42 });
  };
  const lastMark = (/** @type {number} */ cell) => {
    const [[cx, cy], isVacated] = [centre(cell), ".*".includes(marks[cell])];
    return svg("circle.last", {
      class: isVacated && "vacated",
      cx,
      cy,
      r: isVacated ? 0.36 : 0.13,
    });
  };
  const box = { x: -rim, y: -rim, width: side + 2 * rim, height: side + 2 * rim };
  return svg(
    "svg.board",
    { viewBox: Object.values(box).join(" "), role: "img", "aria-label": describe(marks, large) },
    svg("rect.rim", box),
    scenery(),
    large && coordinates(rim),
    svg("g.pieces", {}, [...marks].map(piece)),
    svg("polyline.line", { points: (shot.line ?? []).map(centre).join(" ") }),
    (shot.last ?? []).map(lastMark),
  );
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
  // Scaled down from a large size, since browsers render tiny fonts badly.
  const label = (/** @type {string} */ text, /** @type {number} */ x, /** @type {number} */ y) =>
    svg("text", { transform: `translate(${x} ${y}) scale(${rim / 30})` }, text);
  return svg(
    "g.coordinates",
    {},
    columns.map((text, at) => label(text, at + 0.5, -rim / 2)),
    rows.map((text, at) => label(text, -rim / 2, at + 0.5)),
  );
}

/** For a screen reader. @param {string} marks @param {boolean} inFull */
function describe(marks, inFull) {
  const { seats, scenery } = known.about;
  if (!inFull || !scenery.columns.length) return "The board";
  const held = (/** @type {string} */ own) =>
    [...marks].flatMap((mark, cell) => (mark === own ? [cellName(cell)] : [])).join(" ") || "none";
  return `The board. ${seats[0]}: ${held("x")}. ${seats[1]}: ${held("o")}.`;
}
