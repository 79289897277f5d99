// The ways to step through a game: buttons, a slider and the list of moves.

import { html, icon } from "./dom.js";
import { duration } from "./words.js";

/** @import {Cursor} from "./charts.js" */
/** @import {Move} from "./types.js" */

const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4.5 17.3 6.3 11.6 12l5.7 5.7-1.8 1.8L8 12z",
  play: "M8 5v14l11-7z",
  pause: "M6.5 5h4v14h-4zm7 0h4v14h-4z",
  next: "M8.5 4.5 6.7 6.3l5.7 5.7-5.7 5.7 1.8 1.8L16 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};

/** @param {Cursor} cursor @param {boolean} isPlaying @param {() => void} togglePlay */
export function controls({ replay: { moves }, ply, goTo }, isPlaying, togglePlay) {
  const button = (
    /** @type {string} */ label,
    /** @type {string} */ path,
    /** @type {() => void} */ onclick,
  ) => html("button", { "aria-label": label, title: label, onclick }, icon(path));
  const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
    goTo(target.valueAsNumber);
  const [playLabel, playIcon] = isPlaying ? ["Pause", ICONS.pause] : ["Play", ICONS.play];
  return html(
    "div.controls",
    {},
    button("Start (Home)", ICONS.first, () => goTo(0)),
    button("Back (Left)", ICONS.back, () => goTo(ply - 1)),
    button(`${playLabel} (Space)`, playIcon, togglePlay),
    button("Forward (Right)", ICONS.next, () => goTo(ply + 1)),
    button("Newest (End)", ICONS.last, () => goTo(Infinity)),
    html("input", {
      type: "range",
      min: 0,
      max: moves.length,
      value: ply,
      "aria-label": "Move",
      oninput,
    }),
    html("span.position", {}, `${ply} / ${moves.length}`),
  );
}

/** @param {Cursor} cursor */
export function moveList({ replay: { moves }, ply, goTo }) {
  const item = (/** @type {Move} */ { move, ms }, /** @type {number} */ at) => {
    // The slider and the keys reach every move, so Tab need not.
    const attributes = {
      tabindex: -1,
      title: duration(ms),
      "aria-current": at + 1 === ply && "step",
    };
    return html(
      "button",
      { ...attributes, onclick: () => goTo(at + 1) },
      html("small", {}, at + 1),
      move,
    );
  };
  return html(
    "div.moves",
    {
      role: "group",
      "aria-label": "Moves",
      style: `--letters: ${Math.min(30, Math.max(3, ...moves.map(({ move }) => move.length)))}`,
    },
    moves.length ? moves.map(item) : "No moves.",
  );
}
