// Turns a person's clicks and keys into moves.

import { html, searchBox } from "./dom.js";
import { moveFocus, nearestTarget } from "./focus.js";
import { cellName, centre } from "./grid.js";
import { postWithKey } from "./key.js";
import { isFound } from "./names.js";
import { explain, known } from "./source.js";

/** @import {Choice, Grid} from "./types.js" */

/** A second click this soon and this near is the other half of a double click. */
const [SLIP_MS, SLIP_PIXELS] = [500, 12];
/** With more moves than this, the person narrows them down by typing. */
const MOST_BUTTONS = 24;

export class Mover {
  lastClick = { x: 0, y: 0, at: -Infinity };
  typed = "";
  /** The cells so far of a move that takes several clicks. @type {number[]} */
  clicked = [];
  /** The question that is on show, and the last one for which a move has been sent. */
  question = -1;
  answered = -1;
  resigning = false;
  problem = "";
  /** The last cell chosen by keyboard, to focus near on the next turn. @type {number | null} */
  keyboardCell = null;

  /** @param {() => void} redraw @param {() => void} onSend */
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

  /** Forgets a half-made move when another question comes. @param {number} question */
  turnTo(question) {
    if (question !== this.question)
      Object.assign(this, { question, clicked: [], resigning: false });
  }

  /** @param {string} move */
  async send(move) {
    const { question } = this;
    Object.assign(this, {
      answered: question,
      clicked: [],
      resigning: false,
      problem: "",
      typed: "",
    });
    this.onSend();
    this.redraw();
    try {
      await postWithKey("move", { question, move });
    } catch (error) {
      Object.assign(this, { answered: -1, problem: explain(error) });
      this.redraw();
    }
  }

  /**
   * A button over each cell that can be clicked next.
   * @param {Choice[]} choices @param {Grid} grid
   */
  targets(choices, grid) {
    const depth = this.clicked.length;
    /** The move that each cell completes, if it completes one. @type {Map<number, string | null>} */
    const next = new Map();
    /** @type {Set<number>} */
    const liftable = new Set();
    for (const [move, clicks] of choices) {
      if (typeof clicks === "string") continue;
      if (clicks.length > 1) liftable.add(clicks[0]);
      if (this.clicked.some((cell, at) => clicks[at] !== cell)) continue;
      next.set(clicks[depth], clicks.length === depth + 1 ? move : null);
    }
    const { box, marks } = grid;
    const lookOf = (/** @type {number} */ cell) => {
      if (!next.has(cell)) return this.clicked.includes(cell) ? "lifted" : "liftable";
      if (depth === 0 && !next.get(cell)) return "liftable";
      const isEmpty = ".* ".includes(marks[cell]);
      if (depth > 0) return isEmpty ? "landing" : "taking";
      // A compiled game's picture has its own hints.
      return !known.about.scenery.side && (isEmpty ? "placing" : "taking");
    };
    const target = (/** @type {number} */ cell) => {
      const move = next.get(cell);
      const onclick = this.once((event) => {
        this.keyboardCell = event.detail === 0 ? cell : null;
        if (move) this.send(move);
        else if (next.has(cell)) this.clicked = [...this.clicked, cell];
        else this.clicked = this.clicked.includes(cell) ? [] : [cell];
      });
      const [x, y] = centre(cell, grid);
      const [left, top] = [(x - box.x) / box.width, (y - box.y) / box.height];
      return html("button", {
        class: lookOf(cell),
        style: `left: ${100 * left}%; top: ${100 * top}%`,
        onclick,
        "data-cell": cell,
        "aria-label": move ?? cellName(cell, grid),
      });
    };
    const style = `--cell: ${100 / box.width}%`;
    const onkeydown = (/** @type {KeyboardEvent} */ event) => moveFocus(event, grid);
    const cells = new Set([...this.clicked, ...next.keys(), ...liftable]);
    const buttons = choices.length > 0 && [...cells].sort((a, b) => a - b).map(target);
    return html(
      "div.targets",
      { style, onkeydown, role: "group", "aria-label": "Your moves" },
      buttons,
    );
  }

  /** Buttons for moves with no cell, and to resign. @param {Choice[]} choices */
  buttons(choices) {
    const choose = (/** @type {Choice} */ [move, words]) => {
      const onclick = this.once((event) => {
        this.keyboardCell = event.detail === 0 ? 0 : null;
        this.send(move);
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
      html("div.choices.leaving", {}, this.resignButtons()),
    ];
  }

  /** "Keep playing" replaces "Resign", so a second click does not resign. */
  resignButtons() {
    if (!this.resigning)
      return [
        html("button.resign", { onclick: this.once(() => (this.resigning = true)) }, "Resign"),
      ];
    return [
      html("button.stay", { onclick: this.once(() => this.cancel()) }, "Keep playing"),
      html("button.resign", { onclick: this.once(() => this.send("resign")) }, "Yes, resign"),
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
