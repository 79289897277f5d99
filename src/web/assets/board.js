// Draws a position of any game: its backdrop, its labels, its pieces and the last move.

import { backdrop } from "./backdrop.js";
import { inkOn } from "./colours.js";
import { html, svg } from "./dom.js";
import { cellName, centre, gridOf } from "./grid.js";
import { known } from "./source.js";

/** @import {Grid, Diagram, Label} from "./types.js" */

/** @typedef {{square: string, mark: string, look: string}} Remark A sign on an empty square. */

/**
 * The picture keeps its proportions within any box that it is given.
 * @param {Diagram} shot
 * @param {{large?: boolean, hints?: boolean, remarks?: Remark[]}} [detail] A large board has
 *   coordinates.
 */
export function boardPicture(shot, { large = false, hints = false, remarks = [] } = {}) {
  const grid = gridOf(shot, large);
  if (grid.height === 0) return html("pre.board.plaque", {}, shot.caption ?? "");
  const { box, marks, layout } = grid;
  const remark = (/** @type {Remark} */ { square, mark, look }) => {
    const cell = marks.findIndex((_, at) => cellName(at, grid) === square);
    const transform = `translate(${centre(cell, grid).join(" ")})`;
    const sign = svg("text", { transform: "scale(0.04)" }, mark);
    return svg("g.remark", { class: look, transform }, svg("circle", { r: 0.42 }), sign);
  };
  const frame = {
    class: layout && "laid-out",
    viewBox: [box.x, box.y, box.width, box.height].join(" "),
    style: large && `aspect-ratio: ${box.width} / ${box.height}`,
  };
  return svg(
    "svg.board",
    { ...frame, role: "img", "aria-label": describe(grid, large) },
    backdrop(grid),
    svg("g.coordinates", {}, grid.labels.map(coordinate)),
    svg("g.pieces", {}, pieces(grid, hints)),
    svg("g.sheen", {}, layout?.colours && sheen(grid)),
    svg("polyline.line", { points: (shot.line ?? []).map((at) => centre(at, grid)).join(" ") }),
    remarks.length > 0 ? remarks.map(remark) : (shot.last ?? []).map((at) => lastMark(at, grid)),
  );
}

/**
 * A piece of this seat's colour, to stand beside a name.
 * @param {number} seat @param {Diagram} [shot] By default the colour is that at the start.
 */
export function token(seat, shot) {
  const { scenery, seats, colours } = known.about;
  const colour = (shot?.layout ? shot.layout.colours : colours)?.[seat];
  return html("span.token", {
    class: colour ? "coloured" : scenery.shades[seat],
    style: colour && `--colour: ${colour}`,
    role: "img",
    "aria-label": seats[seat],
  });
}

/** @param {Grid} grid */
function pieceRadius({ layout }) {
  return layout && layout.shape !== "squares" ? 0.38 : 0.42;
}

/** The colour that the game has chosen for this mark, if any. @param {string} mark @param {Grid} grid */
function ownColour(mark, { layout }) {
  return layout?.colours?.["xo".indexOf(mark)];
}

/** An element for each cell, so that a move changes only its own. @param {Grid} grid @param {boolean} hints */
function pieces(grid, hints) {
  const { side, shades } = known.about.scenery;
  // Where every empty cell is legal, hints would add nothing.
  const hint = hints && grid.marks.includes(".") ? "legal" : "empty";
  /** @type {Map<string, string>} */
  const looks = new Map(Object.entries({ x: shades[0], o: shades[1], ".": "empty", " ": "empty" }));
  if (side) looks.set("n", "neutral").set("*", hint);
  const radius = pieceRadius(grid);
  return grid.marks.map((mark, cell) => {
    const [[cx, cy], look, colour] = [centre(cell, grid), looks.get(mark), ownColour(mark, grid)];
    const style = colour && `fill: ${colour}`;
    if (look) return svg("circle", { class: look, style, cx, cy, r: mark === "*" ? 0.13 : radius });
    const half = grid.layout?.shape === "hexagons" ? 0.32 : radius;
    return mark === "#"
      ? svg("rect.block", {
          x: cx - half,
          y: cy - half,
          width: 2 * half,
          height: 2 * half,
          rx: 0.1,
        })
      : svg("text.letter", { transform: `translate(${cx} ${cy}) scale(0.04)` }, mark);
  });
}

/** Light and shade over the pieces of a game's own colours. @param {Grid} grid */
function sheen(grid) {
  return grid.marks.map((mark, cell) => {
    const [cx, cy] = centre(cell, grid);
    return ownColour(mark, grid) && svg("circle", { cx, cy, r: pieceRadius(grid) });
  });
}

/** @param {number} cell @param {Grid} grid */
function lastMark(cell, grid) {
  const [[cx, cy], mark] = [centre(cell, grid), grid.marks[cell]];
  if (!"xon".includes(mark)) return svg("circle.last.vacated", { cx, cy, r: 0.36 });
  const colour = ownColour(mark, grid);
  return svg("circle.last", { cx, cy, r: 0.13, style: colour && `fill: ${inkOn(colour)}` });
}

/** A label is scaled down from 16 pixels, since browsers render tiny fonts badly. @param {Label} label */
function coordinate({ text, x, y, size }) {
  return svg("text", { transform: `translate(${x} ${y}) scale(${size / 16})` }, text);
}

/** Words for a screen reader. @param {Grid} grid @param {boolean} inFull */
function describe(grid, inFull) {
  const { seats } = known.about;
  if (!inFull || !grid.columns.length) return "The board";
  const held = (/** @type {string} */ own) =>
    grid.marks.flatMap((mark, cell) => (mark === own ? [cellName(cell, grid)] : [])).join(" ") ||
    "none";
  return `The board. ${seats[0]}: ${held("x")}. ${seats[1]}: ${held("o")}.`;
}
