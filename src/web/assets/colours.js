// The colours of the seats, which a course's own game may choose.

import { known } from "./source.js";

/** @import {Layout} from "./types.js" */

const SHADE_COLOURS = { dark: "#1a1c20", light: "#f1efe8" };

/** @param {number} seat @param {Layout | undefined} layout */
export function seatColour(seat, layout) {
  return layout?.colours?.[seat] ?? SHADE_COLOURS[known.about.scenery.shades[seat]];
}

/** Black or white, whichever stands out more against a colour. @param {string} colour As `#rrggbb`. */
export function inkOn(colour) {
  const linear = (/** @type {number} */ at) =>
    (parseInt(colour.slice(at, at + 2), 16) / 255) ** 2.2;
  return 0.2126 * linear(1) + 0.7152 * linear(3) + 0.0722 * linear(5) > 0.25 ? "#000" : "#fff";
}
