// Draws what lies under the pieces: a compiled game's scenery, or the cells of a course's own game.

import { seatColour } from "./colours.js";
import { svg } from "./dom.js";
import { EDGE_WIDTH, HEXAGON_RADIUS, centre } from "./grid.js";
import { known } from "./source.js";

/** @import {Grid, Layout} from "./types.js" */

/** A hexagon's corners, clockwise from the top. Each side runs from one corner to the next. */
const CORNERS = [0, 1, 2, 3, 4, 5].map((nth) => [
  HEXAGON_RADIUS * Math.sin((nth * Math.PI) / 3),
  -HEXAGON_RADIUS * Math.cos((nth * Math.PI) / 3),
]);
/** The neighbour beyond each side, in half cells to the right and rows down. */
const NEIGHBOURS = [
  [1, -1],
  [2, 0],
  [1, 1],
  [-1, 1],
  [-2, 0],
  [-1, -1],
];

/** @type {Element | undefined} */
let parsedScenery;

/** @param {Grid} grid */
export function backdrop(grid) {
  const { layout } = grid;
  if (known.about.scenery.side) return compiledScenery();
  if (!layout) return plainSquares(grid);
  const draw = { squares: squareCells, hexagons: hexagonCells, points: joinedPoints }[layout.shape];
  return svg("g.backdrop", { class: layout.shape }, draw(grid, layout));
}

/** This is the only markup from the server. It never holds a user's text. */
function compiledScenery() {
  const markup = `<g xmlns="http://www.w3.org/2000/svg">${known.about.scenery.backdrop}</g>`;
  parsedScenery ??= new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  return document.importNode(parsedScenery, true);
}

/** @param {Grid} grid */
function plainSquares({ width, height }) {
  const across = Array.from({ length: height + 1 }, (_, at) => `M0 ${at}h${width}`);
  const down = Array.from({ length: width + 1 }, (_, at) => `M${at} 0v${height}`);
  const lines = svg("path", { d: [...across, ...down].join("") });
  return svg("g.plain", {}, svg("rect", { width, height }), lines);
}

/** The numbers of the cells that the board has. A space is no cell. @param {Grid} grid */
function presentCells({ marks }) {
  return marks.flatMap((mark, cell) => (mark === " " ? [] : [cell]));
}

/** A path through these places. @param {number[][]} places */
function pathThrough(places) {
  return `M${places.map((place) => place.map((at) => at.toFixed(3))).join("L")}`;
}

/** @param {Grid} grid */
function squareCells(grid) {
  const square = (/** @type {number} */ cell) =>
    `M${centre(cell, grid).map((at) => at - 0.5)}h1v1h-1z`;
  return [svg("path.cells", { d: presentCells(grid).map(square).join("") })];
}

/** @param {number} cell @param {Grid} grid */
function cornersOf(cell, grid) {
  const [x, y] = centre(cell, grid);
  return CORNERS.map(([right, down]) => [x + right, y + down]);
}

/** @param {Grid} grid @param {Layout} layout */
function hexagonCells(grid, layout) {
  const outlines = presentCells(grid).map((cell) => `${pathThrough(cornersOf(cell, grid))}z`);
  const paths = layout.edges ? edgePaths(grid) : [];
  const outline = svg("path.edge-outline", {
    d: paths.join(""),
    "stroke-width": 2 * EDGE_WIDTH + 0.05,
  });
  const bands = (layout.edges ?? []).map((seat, nth) =>
    svg("path.edge", {
      d: paths[nth],
      stroke: seatColour(seat, layout),
      "stroke-width": 2 * EDGE_WIDTH,
    }),
  );
  return [outline, ...bands, svg("path.cells", { d: outlines.join("") })];
}

/** The outer sides of the hexagons: those at the top and bottom, and those left and right. @param {Grid} grid */
function edgePaths(grid) {
  const cells = presentCells(grid);
  const rowOf = (/** @type {number} */ cell) => Math.floor(cell / grid.width);
  const placeOf = (/** @type {number} */ cell, [right, down] = [0, 0]) =>
    `${2 * centre(cell, grid)[0] + right} ${rowOf(cell) + down}`;
  const taken = new Set(cells.map((cell) => placeOf(cell)));
  const [top, bottom] = [rowOf(cells[0]), rowOf(cells[cells.length - 1])];
  const paths = ["", ""];
  cells.forEach((cell, nth) => {
    const corners = cornersOf(cell, grid);
    NEIGHBOURS.forEach(([right, down], side) => {
      if (taken.has(placeOf(cell, [right, down]))) return;
      const isEnd = rowOf(cell) + down < top || rowOf(cell) + down > bottom;
      // The sides round a hole in the board belong to no edge.
      const isOutermost = rowOf(cells[nth + Math.sign(right)]) !== rowOf(cell);
      if (isEnd || isOutermost)
        paths[isEnd ? 0 : 1] += pathThrough([corners[side], corners[(side + 1) % 6]]);
    });
  });
  return paths;
}

/** @param {Grid} grid @param {Layout} layout */
function joinedPoints(grid, { lines = [] }) {
  const placed = lines.map((line) =>
    line.map(([row, column]) => centre(row * grid.width + column, grid)),
  );
  // A path of no length with round ends is a dot.
  const dots = new Set(placed.flat().map((place) => `M${place}h0`));
  return [
    svg("path.joins", { d: placed.map(pathThrough).join("") }),
    svg("path.dots", { d: [...dots].join("") }),
  ];
}
