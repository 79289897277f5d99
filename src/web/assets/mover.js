// Turns a person's clicks and keys into moves.

import { cellName, centre, rimWidth } from "./board.js";
import { ARROWS, html } from "./dom.js";
import { explain, known } from "./source.js";

/** @import {Choice} from "./types.js" */

const KEY_ITEM = "testgame-key";

/** @type {string | null} */
let moveKey = null;

/** Moves the key from the address, which may be projected or shared, to this tab's storage. */
export function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) history.replaceState(null, "", "#/");
  moveKey = given ?? moveKey;
  try {
    if (given) sessionStorage.setItem(KEY_ITEM, given);
    moveKey ??= sessionStorage.getItem(KEY_ITEM);
  } catch {
    // Without storage the key lasts until a reload.
  }
}

export function mayMove() {
  return moveKey !== null;
}

export class Mover {
  /** The cells so far of a move that takes several clicks. @type {number[]} */
  clicked = [];
  /** The ply for which a move has been sent. */
  answered = -1;
  resigning = false;
  problem = "";
  /** The last cell chosen by keyboard, to focus near on the next turn. @type {number | null} */
  keyboardCell = null;

  /** @param {() => void} redraw @param {(ply: number) => void} onSend */
  constructor(redraw, onSend) {
    this.redraw = redraw;
    this.onSend = onSend;
  }

  /** @param {number} ply @param {string} move */
  async send(ply, move) {
    Object.assign(this, { answered: ply, clicked: [], resigning: false, problem: "" });
    this.onSend(ply);
    this.redraw();
    try {
      const headers = { Authorization: `Bearer ${moveKey}`, "Content-Type": "application/json" };
      const response = await fetch("api/move", {
        method: "POST",
        headers,
        body: JSON.stringify({ ply, move }),
      });
      if (!response.ok) throw new Error(await response.text());
    } catch (error) {
      Object.assign(this, { answered: -1, problem: explain(error) });
      this.redraw();
    }
  }

  /** A button over each cell that can be clicked next. @param {number} ply @param {Choice[]} choices */
  targets(ply, choices) {
    const depth = this.clicked.length;
    /** The move that each cell completes, if it completes one. @type {Map<number, string | null>} */
    const next = new Map(this.clicked.map((cell) => [cell, null]));
    for (const [move, clicks] of choices) {
      if (typeof clicks === "string" || this.clicked.some((cell, at) => clicks[at] !== cell))
        continue;
      next.set(clicks[depth], clicks.length === depth + 1 ? move : null);
    }
    const { side } = known.about.scenery;
    const target = (/** @type {number} */ cell) => {
      const [move, isLifted] = [next.get(cell), this.clicked.includes(cell)];
      const onclick = (/** @type {MouseEvent} */ event) => {
        this.keyboardCell = event.detail === 0 ? cell : null;
        if (move) return this.send(ply, move);
        this.clicked = isLifted ? [] : [...this.clicked, cell];
        this.redraw();
      };
      const look = isLifted ? "lifted" : move ? depth > 0 && "landing" : "liftable";
      const style = `grid-area: ${Math.floor(cell / side) + 1} / ${(cell % side) + 1}`;
      return html("button", {
        class: look,
        style,
        onclick,
        "data-cell": cell,
        "aria-label": move ?? cellName(cell),
      });
    };
    const style = `inset: ${(100 * rimWidth()) / (side + 2 * rimWidth())}%; --side: ${side}`;
    const buttons = [...next.keys()].sort((a, b) => a - b).map(target);
    return html(
      "div.targets",
      { style, onkeydown: moveFocus, role: "group", "aria-label": "Your moves" },
      buttons,
    );
  }

  /** For the moves that have no cell, and to resign. @param {number} ply @param {Choice[]} choices */
  buttons(ply, choices) {
    const choose = (/** @type {Choice} */ [move, words]) => {
      const onclick = (/** @type {MouseEvent} */ event) => {
        this.keyboardCell = event.detail === 0 ? 0 : null;
        this.send(ply, move);
      };
      return typeof words === "string" && html("button.primary", { onclick }, words);
    };
    const onclick = () => {
      if (this.resigning) return this.send(ply, "resign");
      this.resigning = true;
      this.redraw();
    };
    const resign = html("button.resign", { onclick }, this.resigning ? "Really resign?" : "Resign");
    return html("div.choices", {}, choices.map(choose), resign);
  }

  /** Puts the focus back on a move, for a person who plays by keyboard. @param {Element} page */
  restoreFocus(page) {
    if (this.keyboardCell === null) return;
    const cell = this.keyboardCell;
    const found = nearestTarget(page, cell, () => true) ?? page.querySelector(".choices .primary");
    if (!(found instanceof HTMLElement)) return;
    found.focus();
    this.keyboardCell = null;
  }
}

/** Arrow keys go to the nearest target that way. @param {KeyboardEvent} event */
function moveFocus(event) {
  const [step, { target, currentTarget }] = [ARROWS[event.key], event];
  if (!step || !(target instanceof HTMLElement) || !(currentTarget instanceof Element)) return;
  event.preventDefault();
  const isThatWay = (/** @type {number[]} */ [x, y]) => x * step[0] + y * step[1] > 0;
  nearestTarget(currentTarget, Number(target.dataset.cell), isThatWay)?.focus();
}

/** @param {Element} within @param {number} from @param {(offset: number[]) => boolean} wanted */
function nearestTarget(within, from, wanted) {
  const offset = (/** @type {HTMLElement} */ button) =>
    centre(Number(button.dataset.cell)).map((at, axis) => at - centre(from)[axis]);
  const buttons = [...within.querySelectorAll("button")].filter(
    (one) => one.dataset.cell && wanted(offset(one)),
  );
  return buttons.sort((a, b) => Math.hypot(...offset(a)) - Math.hypot(...offset(b))).at(0);
}
