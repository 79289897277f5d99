// The few moves that cost a finished game, each with its board and the better move.

import { boardPicture } from "./board.js";
import { html } from "./dom.js";

/** @import {Cursor} from "./charts.js" */
/** @import {Mistake, Review} from "./types.js" */

/**
 * @param {Cursor} cursor
 * @param {Review | string | null} review The review, or what to say in its place.
 * @param {() => void} request
 */
export function reviewPanel(cursor, review, request) {
  if (review === null || typeof review === "string") {
    const ask = html("button", { onclick: request }, "Review this game");
    const said = html("span", { "aria-live": "polite" }, review);
    return html("section.panel.review", {}, html("div.ask-review", {}, ask, said));
  }
  return html(
    "section.panel.review",
    {},
    html("p.summary", {}, review.summary),
    review.mistakes.map((mistake) => mistakeCard(cursor, mistake)),
  );
}

/** @param {Cursor} cursor @param {Mistake} mistake */
function mistakeCard({ replay, goTo }, { number, played, better, choice, effect }) {
  const remarks = [
    { square: played, mark: "?", look: "played" },
    { square: better, mark: "!", look: "better" },
  ];
  const show = () => {
    goTo(number - 1);
    // On a phone the main board is a few screens above the review.
    document.querySelector(".table-top")?.scrollIntoView({ block: "nearest" });
  };
  return html(
    "div.mistake",
    {},
    boardPicture(replay.shots[number - 1], { large: true, remarks }),
    html(
      "div",
      {},
      html("p.choice", {}, choice),
      html("p", {}, effect),
      html("p.footnote", {}, `? marks ${played}, and ! marks ${better}.`),
      html("button", { onclick: show }, "Go to this move"),
    ),
  );
}
