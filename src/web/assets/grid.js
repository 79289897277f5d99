// Where the cells and the labels of a board lie. Neighbours in a row are one unit apart.

import { known } from "./source.js";

/** @import {Box, Diagram, Grid, Label, Layout} from "./types.js" */

/** From the centre of a hexagon to its corners. It stands on one of them. */
export const HEXAGON_RADIUS = 1 / Math.sqrt(3);
/** How far the band along a seat's edge reaches beyond the hexagons. */
export const EDGE_WIDTH = 0.17;
/** The width of a label's character, as a share of its size. It allows for capitals. */
const CHARACTER_WIDTH = 0.68;

/** @param {Diagram} shot @param {boolean} [hasLabels] @returns {Grid} */
export function gridOf({ cells, rows: texts = [], layout }, hasLabels = true) {
  const { scenery } = known.about;
  const lines = texts.map((text) => [...text]);
  const width = scenery.side || Math.max(1, ...lines.map((line) => line.length));
  const height = scenery.side || lines.length;
  const marks = scenery.side
    ? [...cells.replace(/(\d+)(\D)/g, (_, times, mark) => mark.repeat(times))]
    : lines.flatMap((line) => [...line, ..." ".repeat(width - line.length)]);
  const isHexagons = layout?.shape === "hexagons";
  const [top, pitch] = isHexagons ? [HEXAGON_RADIUS, 1.5 * HEXAGON_RADIUS] : [0.5, 1];
  const starts = Array.from({ length: height }, (_, row) => [
    0.5 + halfCellsIn(layout, row, width - (lines[row]?.length ?? width)) / 2,
    top + row * pitch,
  ]);
  const across = layout?.indent === "centred" ? 1 : Math.max(...starts.map(([x]) => x + 0.5));
  const box = { x: 0, y: 0, width: across + width - 1, height: 2 * top + (height - 1) * pitch };
  const { columns = [], rows = [] } = layout ?? scenery;
  const grid = { width, height, marks, starts, columns, rows, layout, box, labels: [] };
  return layout ? withOwnLabels(grid, hasLabels) : withRim(grid, hasLabels);
}

/** How far a row is indented. @param {Layout | undefined} layout @param {number} row @param {number} shortBy */
function halfCellsIn(layout, row, shortBy) {
  return layout?.indent ? { slanted: row, alternate: row % 2, centred: shortBy }[layout.indent] : 0;
}

/** @param {number} cell @param {Grid} grid */
export function centre(cell, { width, starts }) {
  const [x, y] = starts[Math.floor(cell / width)] ?? [0, 0];
  return [x + (cell % width), y];
}

/** @param {number} cell @param {Grid} grid */
export function cellName(cell, { width, columns, rows }) {
  const [row, column] = [Math.floor(cell / width), cell % width];
  if (columns.length && rows.length) return `${columns[column]}${rows[row]}`;
  return `row ${rows[row] ?? row + 1}, column ${columns[column] ?? column + 1}`;
}

/** A board without a layout has an even rim. @param {Grid} grid @param {boolean} hasLabels @returns {Grid} */
function withRim(grid, hasLabels) {
  if (!hasLabels) return grid;
  const { width, height, columns, rows } = grid;
  const rim = Math.max(width, height) * (columns.length ? 0.048 : 0.02);
  const size = rim * 0.53;
  const labels = [
    ...columns.map((text, at) => ({ text, x: at + 0.5, y: -rim / 2, size })),
    ...rows.map((text, at) => ({ text, x: -rim / 2, y: at + 0.5, size })),
  ];
  return { ...grid, labels, box: grown(grid.box, rim) };
}

/** A board with a layout leaves as much room as its labels need. @param {Grid} grid @param {boolean} hasLabels @returns {Grid} */
function withOwnLabels(grid, hasLabels) {
  const span = Math.max(grid.box.width, grid.box.height);
  const edge = grid.layout?.edges ? EDGE_WIDTH : 0;
  const size = Math.min(0.75, span * 0.034);
  const labels = hasLabels
    ? [...columnLabels(grid, size, edge), ...rowLabels(grid, size, edge)]
    : [];
  const board = grown(grid.box, edge);
  const halfWidth = (/** @type {Label} */ { text, size }) => (lengthOf(text) * size) / 2;
  const x = Math.min(board.x, ...labels.map((label) => label.x - halfWidth(label)));
  const y = Math.min(board.y, ...labels.map((label) => label.y - label.size / 2));
  const right = Math.max(board.x + board.width, ...labels.map((one) => one.x + halfWidth(one)));
  const box = { x, y, width: right - x, height: board.y + board.height - y };
  return { ...grid, labels, box: grown(box, span * 0.025) };
}

/** @param {Grid} grid @param {number} largest @param {number} edge @returns {Label[]} */
function columnLabels(grid, largest, edge) {
  const { columns, width, marks, layout, starts } = grid;
  const size = Math.min(largest, 0.9 / Math.max(...columns.map(lengthOf)));
  const reach = starts[0]?.[1] + edge + size * 0.7;
  return columns.map((text, column) => {
    if (layout?.indent !== "centred")
      return { text, x: column + 0.5, y: starts[0][1] - reach, size };
    // Among centred rows a column runs down to the left, and may begin below the first row.
    const first = marks.findIndex((mark, cell) => cell % width === column && mark !== " ");
    const [x, y] = centre(first < 0 ? column : first, grid);
    return { text, x: x + reach * 0.5, y: y - reach * 0.87, size };
  });
}

/** @param {Grid} grid @param {number} size @param {number} edge @returns {Label[]} */
function rowLabels({ rows, starts }, size, edge) {
  return rows.map((text, row) => {
    const [x, y] = starts[row];
    return { text, x: x - 0.5 - edge - (0.35 + lengthOf(text) / 2) * size, y, size };
  });
}

/** A text's width as a multiple of its size. @param {string} text */
function lengthOf(text) {
  const isWide = (/** @type {string} */ one) => one >= "\u2e80" || "MWmw@%".includes(one);
  return [...text].reduce((sum, one) => sum + (isWide(one) ? 1.1 : CHARACTER_WIDTH), 0);
}

/** @param {Box} box @param {number} by */
function grown({ x, y, width, height }, by) {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}
