// Moves the keyboard's focus between the cells that can be clicked.

import { ARROWS } from "./dom.js";
import { centre } from "./grid.js";

/** @import {Grid} from "./types.js" */

/** Arrow keys focus the nearest cell that way. @param {KeyboardEvent} event @param {Grid} grid */
export function moveFocus(event, grid) {
  const [step, { target, currentTarget }] = [ARROWS[event.key], event];
  if (!step || !(target instanceof HTMLElement) || !(currentTarget instanceof Element)) return;
  event.preventDefault();
  const isThatWay = (/** @type {number[]} */ [x, y]) => x * step[0] + y * step[1] > 0;
  // Among hexagons three neighbours are to the right, and the key means the one in the same row.
  const isBeside = (/** @type {number[]} */ [x, y]) => x === step[0] && y === step[1];
  const nearest = (/** @type {typeof isBeside} */ wanted) =>
    nearestTarget(currentTarget, Number(target.dataset.cell), grid, wanted);
  (nearest(isBeside) ?? nearest(isThatWay))?.focus();
}

/**
 * @param {Element} within @param {number} from @param {Grid} grid
 * @param {(offset: number[]) => boolean} wanted
 */
export function nearestTarget(within, from, grid, wanted) {
  const offset = (/** @type {HTMLElement} */ button) =>
    centre(Number(button.dataset.cell), grid).map((at, axis) => at - centre(from, grid)[axis]);
  const buttons = [...within.querySelectorAll("button")].filter(
    (one) => one.dataset.cell && wanted(offset(one)),
  );
  return buttons.sort((a, b) => Math.hypot(...offset(a)) - Math.hypot(...offset(b))).at(0);
}
