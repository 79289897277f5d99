// The time of each move and the evaluation of each position, along the length of a game.

import { html, svg } from "./dom.js";
import { known } from "./source.js";
import { capitalised, duration } from "./words.js";

/** @import {GameReplay} from "./types.js" */

/** @typedef {{replay: GameReplay, ply: number, goTo: (ply: number) => void}} Cursor */

/** The first seat's bars go up, and the second's down. @param {Cursor} cursor */
export function timeChart(cursor) {
  const { moves, shots } = cursor.replay;
  const longest = Math.max(0.01, ...moves.map(({ ms }) => ms));
  const bars = moves.map(({ ms }, at) => {
    const [height, seat] = [Math.max(0.02, ms / longest), shots[at].turn];
    const box = { x: at + 0.5, width: 1, y: seat ? 0 : -height, height };
    return svg("rect", { class: `seat-${seat}`, ...box });
  });
  return chart(cursor, "Time per move", `longest ${duration(longest)}`, bars);
}

/** @param {Cursor} cursor @param {number[]} leads The first seat's lead at each ply. */
export function evaluationChart(cursor, leads) {
  const { seats, scenery } = known.about;
  const widest = Math.max(8, ...leads.map(Math.abs));
  const area = (
    /** @type {(a: number, b: number) => number} */ bound,
    /** @type {number} */ seat,
  ) => {
    const points = leads.map((lead, ply) => `${ply},${bound(0, lead) / -widest}`);
    return svg("polygon", {
      class: `seat-${seat}`,
      points: `0,0 ${points.join(" ")} ${leads.length - 1},0`,
    });
  };
  const lead = leads[cursor.ply];
  const ahead = `${capitalised(seats[lead > 0 ? 0 : 1])} by ${Math.abs(lead).toFixed(1)}`;
  const reading = lead === 0 ? "level" : `${ahead} ${scenery.score_unit ?? ""}`;
  const figure = chart(cursor, "Evaluation", reading, [Math.max, Math.min].map(area));
  figure.classList.add("evaluation");
  return figure;
}

/**
 * @param {Cursor} cursor
 * @param {string} title
 * @param {string} reading
 * @param {SVGElement[]} shapes In units of one move across, and from -1 at the top to 1.
 */
function chart({ replay, ply, goTo }, title, reading, shapes) {
  const width = replay.moves.length + 1;
  const onclick = (/** @type {MouseEvent & {currentTarget: Element}} */ event) => {
    const box = event.currentTarget.getBoundingClientRect();
    goTo(Math.floor(((event.clientX - box.left) / box.width) * width));
  };
  const frame = { viewBox: `-0.5 -1.05 ${width} 2.1`, preserveAspectRatio: "none" };
  const sides = known.about.seats.map((seat) => html("span", {}, capitalised(seat)));
  return html(
    "figure.chart",
    {},
    html("figcaption", {}, html("b", {}, title), html("span", {}, reading)),
    html("div.axis", { "aria-hidden": "true" }, sides),
    svg(
      "svg",
      { ...frame, onclick, role: "img", "aria-label": `${title}: ${reading}` },
      svg("line.zero", { x1: -0.5, x2: width }),
      svg("line.cursor", { x1: ply, x2: ply, y1: -2, y2: 2 }),
      shapes,
    ),
  );
}
