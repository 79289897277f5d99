// Turns a person's clicks and keys into moves.

import { cellName } from "./board.js";
import { html, searchBox } from "./dom.js";
import { moveFocus, nearestTarget } from "./focus.js";
import { hasKey, postWithKey } from "./key.js";
import { isFound } from "./names.js";
import { explain } from "./source.js";

/** @import {Choice, Grid, Hand} from "./types.js" */

/** A second click this soon and this near is the other half of a double click. */
const [SLIP_MS, SLIP_PIXELS] = [500, 12];
/** With more moves than this, the person narrows them down by typing. */
const MOST_BUTTONS = 24;
const ASK_AGAIN_MS = 1000;

export class Mover {
  lastClick = { x: 0, y: 0, at: -Infinity };
  typed = "";
  /** The cells so far of a move that takes several clicks. @type {number[]} */
  clicked = [];
  /** The ply for which a move has been sent. */
  answered = -1;
  /** What the person may play, and the ply at which that was asked for. @type {Hand} */
  hand = { choices: [], view: "" };
  handPly = -1;
  resigning = false;
  problem = "";
  /** The last cell chosen by keyboard, to focus near on the next turn. @type {number | null} */
  keyboardCell = null;

  /** @param {() => void} redraw @param {(ply: number) => void} onSend */
  constructor(redraw, onSend) {
    this.redraw = redraw;
    this.onSend = onSend;
  }

  /** A click handler that a double click runs only once. @param {(event: MouseEvent) => unknown} act */
  once(act) {
    return (/** @type {MouseEvent} */ event) => {
      const [last, { clientX: x, clientY: y, timeStamp: at }] = [this.lastClick, event];
      const isByPointer = event.detail > 0;
      if (isByPointer && at - last.at < SLIP_MS && Math.hypot(x - last.x, y - last.y) < SLIP_PIXELS)
        return;
      this.lastClick = { x, y, at };
      act(event);
      this.redraw();
    };
  }

  /** Puts a lifted piece back, and closes the question about resigning. */
  cancel() {
    Object.assign(this, { clicked: [], resigning: false });
    this.redraw();
  }

  /** @param {number} ply @param {string} move */
  async send(ply, move) {
    Object.assign(this, { answered: ply, clicked: [], resigning: false, problem: "", typed: "" });
    this.onSend(ply);
    this.redraw();
    try {
      await postWithKey("move", { ply, move });
    } catch (error) {
      Object.assign(this, { answered: -1, problem: explain(error) });
      this.redraw();
    }
  }

  /** Fetches the hand once a ply. That needs the key, as it can show cards. @param {number} ply */
  handAt(ply) {
    if (this.handPly !== ply) {
      Object.assign(this, { handPly: ply, hand: { choices: [], view: "" }, clicked: [] });
      this.fetchHand(ply);
    }
    return this.hand;
  }

  /** Tries again until it succeeds, since the person cannot move without it. @param {number} ply */
  async fetchHand(ply) {
    try {
      const hand = await (await postWithKey("hand")).json();
      if (this.handPly === ply) Object.assign(this, { hand, problem: "" });
    } catch (error) {
      this.problem = explain(error);
      setTimeout(() => this.handPly === ply && hasKey() && this.fetchHand(ply), ASK_AGAIN_MS);
    }
    this.redraw();
  }

  /**
   * A button over each cell that can be clicked next.
   * @param {number} ply @param {Choice[]} choices @param {Grid} grid
   */
  targets(ply, choices, grid) {
    const depth = this.clicked.length;
    /** The move that each cell completes, if it completes one. @type {Map<number, string | null>} */
    const next = new Map(this.clicked.map((cell) => [cell, null]));
    /** @type {Set<number>} */
    const liftable = new Set();
    for (const [move, clicks] of choices) {
      if (typeof clicks === "string") continue;
      if (clicks.length > 1) liftable.add(clicks[0]);
      if (this.clicked.some((cell, at) => clicks[at] !== cell)) continue;
      next.set(clicks[depth], clicks.length === depth + 1 ? move : null);
    }
    const { width, height, rim } = grid;
    const target = (/** @type {number} */ cell) => {
      const [move, isLifted] = [next.get(cell), this.clicked.includes(cell)];
      const onclick = this.once((event) => {
        this.keyboardCell = event.detail === 0 ? cell : null;
        if (move) this.send(ply, move);
        else this.clicked = isLifted ? [] : [...(next.has(cell) ? this.clicked : []), cell];
      });
      const look = isLifted ? "lifted" : move ? depth > 0 && "landing" : "liftable";
      const style = `grid-area: ${Math.floor(cell / width) + 1} / ${(cell % width) + 1}`;
      return html("button", {
        class: look,
        style,
        onclick,
        "data-cell": cell,
        "aria-label": move ?? cellName(cell, grid),
      });
    };
    const inset = [height, width].map((cells) => `${(100 * rim) / (cells + 2 * rim)}%`).join(" ");
    const style = `inset: ${inset}; --columns: ${width}; --rows: ${height}`;
    const onkeydown = (/** @type {KeyboardEvent} */ event) => moveFocus(event, grid);
    const buttons = [...new Set([...next.keys(), ...liftable])].sort((a, b) => a - b).map(target);
    return html(
      "div.targets",
      { style, onkeydown, role: "group", "aria-label": "Your moves" },
      buttons,
    );
  }

  /** Buttons for moves with no cell, and to resign. @param {number} ply @param {Choice[]} choices */
  buttons(ply, choices) {
    const choose = (/** @type {Choice} */ [move, words]) => {
      const onclick = this.once((event) => {
        this.keyboardCell = event.detail === 0 ? 0 : null;
        this.send(ply, move);
      });
      return html("button.primary", { onclick }, String(words));
    };
    const narrow = (/** @type {string} */ typed) => {
      this.typed = typed;
      this.redraw();
    };
    const named = choices.filter(([, words]) => typeof words === "string");
    const fitting = named.filter(([, words]) => !this.typed || isFound(String(words), this.typed));
    return [
      named.length > MOST_BUTTONS &&
        searchBox(`Type to find one of ${named.length} moves`, this.typed, narrow),
      html("div.choices", {}, fitting.slice(0, MOST_BUTTONS).map(choose)),
      html("div.choices.leaving", {}, this.resignButtons(ply)),
    ];
  }

  /** "Keep playing" replaces "Resign", so a second click does not resign. @param {number} ply */
  resignButtons(ply) {
    if (!this.resigning)
      return [
        html("button.resign", { onclick: this.once(() => (this.resigning = true)) }, "Resign"),
      ];
    return [
      html("button.stay", { onclick: this.once(() => this.cancel()) }, "Keep playing"),
      html("button.resign", { onclick: this.once(() => this.send(ply, "resign")) }, "Yes, resign"),
    ];
  }

  /** Puts the focus back on a move, for a person who plays by keyboard. @param {Element} page @param {Grid} grid */
  restoreFocus(page, grid) {
    if (this.keyboardCell === null) return;
    const cell = this.keyboardCell;
    const found =
      nearestTarget(page, cell, grid, () => true) ?? page.querySelector(".choices .primary");
    if (!(found instanceof HTMLElement)) return;
    found.focus();
    this.keyboardCell = null;
  }
}
