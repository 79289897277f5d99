// Keeps up with what only this page's link is sent: its seats, its legal moves and its private view.

import { hasKey, postWithKey } from "./key.js";
import { explain } from "./source.js";

/** @import {Hand} from "./types.js" */

const ASK_AGAIN_MS = 1000;

export class HandKeeper {
  /** The newest hand to arrive. It stays on show while the next is on its way. @type {Hand | null} */
  hand = null;
  /** The question for which a hand was last requested. */
  wanted = -1;
  problem = "";

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.redraw = redraw;
  }

  /** Fetches the hand once for each question, unless the link only watches. @param {number} question */
  follow(question) {
    if (!hasKey() || this.wanted === question || this.hand?.seats.length === 0) return;
    this.wanted = question;
    this.fetch(question);
  }

  /** Tries again until it succeeds, since the person cannot move without it. @param {number} question */
  async fetch(question) {
    try {
      /** @type {Hand} */
      const hand = await (await postWithKey("hand")).json();
      if (this.wanted === question) Object.assign(this, { hand, problem: "" });
    } catch (error) {
      this.problem = explain(error);
      setTimeout(() => this.wanted === question && hasKey() && this.fetch(question), ASK_AGAIN_MS);
    }
    this.redraw();
  }
}
