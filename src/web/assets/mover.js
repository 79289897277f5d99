// Turns a person's clicks and keys into moves.

import { cellName, centre } from "./board.js";
import { ARROWS, html } from "./dom.js";
import { explain } from "./source.js";

/** @import {Choice, Grid, Hand} from "./types.js" */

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

/** @param {string} route @param {object} body */
async function postWithKey(route, body) {
  const headers = { Authorization: `Bearer ${moveKey}`, "Content-Type": "application/json" };
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export class Mover {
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

  /** @param {number} ply @param {string} move */
  async send(ply, move) {
    Object.assign(this, { answered: ply, clicked: [], resigning: false, problem: "" });
    this.onSend(ply);
    this.redraw();
    try {
      await postWithKey("move", { ply, move });
    } catch (error) {
      Object.assign(this, { answered: -1, problem: explain(error) });
      this.redraw();
    }
  }

  /** Only the person with the key is told it, since it can show cards. @param {number} ply */
  handAt(ply) {
    if (this.handPly !== ply) {
      Object.assign(this, { handPly: ply, hand: { choices: [], view: "" }, clicked: [] });
      const take = (/** @type {Hand} */ hand) => {
        if (this.handPly === ply) this.hand = hand;
      };
      postWithKey("hand", {})
        .then((response) => response.json().then(take))
        .catch((error) => (this.problem = explain(error)))
        .then(this.redraw);
    }
    return this.hand;
  }

  /**
   * A button over each cell that can be clicked next.
   * @param {number} ply @param {Choice[]} choices @param {Grid} grid
   */
  targets(ply, choices, grid) {
    const depth = this.clicked.length;
    /** The move that each cell completes, if it completes one. @type {Map<number, string | null>} */
    const next = new Map(this.clicked.map((cell) => [cell, null]));
    for (const [move, clicks] of choices) {
      if (typeof clicks === "string" || this.clicked.some((cell, at) => clicks[at] !== cell))
        continue;
      next.set(clicks[depth], clicks.length === depth + 1 ? move : null);
    }
    const { width, height, rim } = grid;
    const target = (/** @type {number} */ cell) => {
      const [move, isLifted] = [next.get(cell), this.clicked.includes(cell)];
      const onclick = (/** @type {MouseEvent} */ event) => {
        this.keyboardCell = event.detail === 0 ? cell : null;
        if (move) return this.send(ply, move);
        this.clicked = isLifted ? [] : [...this.clicked, cell];
        this.redraw();
      };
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
    const buttons = [...next.keys()].sort((a, b) => a - b).map(target);
    return html(
      "div.targets",
      { style, onkeydown, role: "group", "aria-label": "Your moves" },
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

/** Arrow keys go to the nearest target that way. @param {KeyboardEvent} event @param {Grid} grid */
function moveFocus(event, grid) {
  const [step, { target, currentTarget }] = [ARROWS[event.key], event];
  if (!step || !(target instanceof HTMLElement) || !(currentTarget instanceof Element)) return;
  event.preventDefault();
  const isThatWay = (/** @type {number[]} */ [x, y]) => x * step[0] + y * step[1] > 0;
  nearestTarget(currentTarget, Number(target.dataset.cell), grid, isThatWay)?.focus();
}

/**
 * @param {Element} within @param {number} from @param {Grid} grid
 * @param {(offset: number[]) => boolean} wanted
 */
function nearestTarget(within, from, grid, wanted) {
  const offset = (/** @type {HTMLElement} */ button) =>
    centre(Number(button.dataset.cell), grid).map((at, axis) => at - centre(from, grid)[axis]);
  const buttons = [...within.querySelectorAll("button")].filter(
    (one) => one.dataset.cell && wanted(offset(one)),
  );
  return buttons.sort((a, b) => Math.hypot(...offset(a)) - Math.hypot(...offset(b))).at(0);
}
