// A game's page: a replay to step through, which grows while the game is in play.

import { boardPicture, gridOf, token } from "./board.js";
import { clockText } from "./cards.js";
import { evaluationChart, timeChart } from "./charts.js";
import { address, html, icon, notice, paint, teamLink } from "./dom.js";
import { Mover, mayMove } from "./mover.js";
import { explain, known, load, throttled, usedNow } from "./source.js";
import { capitalised, duration } from "./words.js";

/** @import {Choice, Replay, View} from "./types.js" */

const AUTOPLAY_MS = 700;
/** How long a person sees their own move before a quick reply is shown. */
const HOLD_MS = 450;
const ICONS = {
  first: "M5 5h2.5v14H5zM19 5v14L9 12z",
  back: "M15.5 4.5 17.3 6.3 11.6 12l5.7 5.7-1.8 1.8L8 12z",
  play: "M8 5v14l11-7z",
  pause: "M6.5 5h4v14h-4zm7 0h4v14h-4z",
  next: "M8.5 4.5 6.7 6.3l5.7 5.7-5.7 5.7 1.8 1.8L16 12z",
  last: "M16.5 5H19v14h-2.5zM5 5v14l10-7z",
};

/** @implements {View} */
export class GameView {
  element = html("div.game");
  title = "Game";
  /** @type {Replay | null} */
  replay = null;
  /** The graph, or what to say in its place. @type {number[] | string | null} */
  graph = null;
  /** @type {Element | null} */
  revealed = null;
  autoplay = 0;
  addressTimer = 0;
  hold = { ply: 0, until: 0 };
  reload = throttled(() => this.fetchReplay(), 50);
  mover = new Mover(
    () => this.draw(),
    (ply) => {
      this.hold = { ply: ply + 1, until: Date.now() + HOLD_MS };
      setTimeout(() => this.draw(), HOLD_MS + 1);
    },
  );

  /** @param {string} id @param {string} [ply] Without it, the newest position is shown. */
  constructor(id, ply = "") {
    this.id = id;
    this.chosenPly = /^\d+$/.test(ply) ? Number(ply) : Infinity;
  }

  get board() {
    return this.replay?.ending ? undefined : known.live.boards.find(({ id }) => id === this.id);
  }

  get ply() {
    const held = Date.now() < this.hold.until ? this.hold.ply : Infinity;
    return Math.min(this.chosenPly, held, this.replay?.moves.length ?? 0);
  }

  async fetchReplay() {
    let lack = "There is no such game here, or it has not been stored yet.";
    try {
      // For a moment after its last move a game is neither in play nor stored.
      this.replay = (await load(`replays/${encodeURIComponent(this.id)}`)) ?? this.replay;
    } catch (error) {
      lack = explain(error);
    }
    if (this.replay) this.draw();
    else paint(this.element, notice(lack));
  }

  showResults() {
    this.reload();
  }

  showBoards() {
    const { replay, board } = this;
    if (replay?.ending) return;
    if (replay && board?.last && board.ply === replay.moves.length + 1) {
      replay.moves.push(board.last);
      replay.shots.push(board.shot);
    }
    // The stream leaves out some moves of a fast game, and some games of a large run.
    const { in_play: inPlay, boards } = known.live;
    if (board ? board.ply !== replay?.moves.length : replay && inPlay > boards.length)
      this.reload();
    this.draw();
  }

  /** @param {number} ply */
  goTo(ply) {
    this.pause();
    this.moveCursor(ply);
  }

  /** @param {number} ply */
  moveCursor(ply) {
    const isNewest = ply >= (this.replay?.moves.length ?? 0);
    this.chosenPly = isNewest ? Infinity : Math.max(0, ply);
    const link = address("game", this.id, ...(isNewest ? [] : [this.chosenPly]));
    // Browsers refuse rapid changes to the address, such as a drag of the slider makes.
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => history.replaceState(null, "", link), 150);
    if (isNewest) this.pause();
    this.draw();
  }

  pause() {
    clearInterval(this.autoplay);
    this.autoplay = 0;
  }

  togglePlay() {
    if (this.autoplay) return this.goTo(this.ply);
    this.autoplay = setInterval(() => this.moveCursor(this.ply + 1), AUTOPLAY_MS);
    this.moveCursor(this.chosenPly === Infinity ? 0 : this.ply + 1);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Record<string, number | undefined>} */
    const plies = { ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, Home: 0, End: Infinity };
    const ply = plies[event.key];
    const isOnControl = event.target instanceof Element && event.target.matches("button, summary");
    if (ply !== undefined) this.goTo(ply);
    else if (event.key === " " && !isOnControl) this.togglePlay();
    else return;
    event.preventDefault();
  }

  close() {
    this.pause();
    clearTimeout(this.addressTimer);
  }

  async requestGraph() {
    this.graph = "Working it out, with the time that the games leave free…";
    this.draw();
    try {
      this.graph =
        (await load(`graphs/${encodeURIComponent(this.id)}`)) ?? "This game has no graph.";
    } catch (error) {
      this.graph = explain(error);
    }
    this.draw();
  }

  draw() {
    const { replay, ply, board, mover } = this;
    if (!replay) return;
    const isAsked = mayMove() && board?.ply === ply && board.asks_person && mover.answered !== ply;
    const { choices, view } = isAsked ? mover.handAt(ply) : { choices: [], view: "" };
    const grid = gridOf(replay.shots[ply]);
    const cursor = { replay, ply, goTo: (/** @type {number} */ to) => this.goTo(to) };
    const picture = boardPicture(replay.shots[ply], {
      large: true,
      hints: mover.clicked.length === 0,
    });
    paint(
      this.element,
      html("div.table-top", {}, picture, mover.targets(ply, choices, grid)),
      html(
        "div.players",
        {},
        [0, 1].map((seat) => this.player(replay, seat)),
      ),
      html(
        "div.sheet.stack",
        {},
        html("section.panel", {}, this.controls(replay), this.status(replay, choices, view)),
        html("section.panel", {}, timeChart(cursor), this.evaluation(cursor)),
        html("section.panel", {}, this.moveList(replay)),
        (replay.ending?.logs ?? []).map((log, seat) => log && logPanel(replay.names[seat], log)),
      ),
    );
    mover.restoreFocus(this.element, grid);
    this.revealMove();
  }

  /** @param {Replay} replay @param {number} seat */
  player({ names, moves, shots, ending }, seat) {
    const { ply, board } = this;
    const { scenery, seats, clock_ms: clock, only_game: onlyGame } = known.about;
    const isOver = ending !== null && ply === moves.length;
    const own = moves.slice(0, ply).filter((_, at) => shots[at].turn === seat);
    const recorded = isOver ? ending.used_ms[seat] : own.reduce((sum, { ms }) => sum + ms, 0);
    const used = board?.ply === ply ? usedNow(board)[seat] : recorded;
    const time = clockText(used, own.length);
    const isToMove = !isOver && shots[ply].turn === seat;
    const hasWon = isOver && ending.winner === seat;
    const state = isToMove ? " to move" : hasWon ? " wins" : "";
    return html(
      "div.player",
      { class: isToMove ? "to-move" : hasWon && "winner" },
      token(seat),
      onlyGame ? html("span.name", { dir: "auto" }, names[seat]) : teamLink(names[seat]),
      html("span.seat", {}, capitalised(seats[seat]) + state),
      html("span.clock", {}, time, html("small", {}, clock === null ? "used" : "left")),
      scenery.score_unit &&
        html("span.score", {}, shots[ply].scores[seat], html("small", {}, scenery.score_unit)),
    );
  }

  /** @param {Replay} replay */
  controls({ moves }) {
    const { ply } = this;
    const button = (
      /** @type {string} */ label,
      /** @type {string} */ path,
      /** @type {() => void} */ onclick,
    ) => html("button", { "aria-label": label, title: label, onclick }, icon(path));
    const oninput = (/** @type {{target: HTMLInputElement}} */ { target }) =>
      this.goTo(target.valueAsNumber);
    const [playLabel, playIcon] = this.autoplay ? ["Pause", ICONS.pause] : ["Play", ICONS.play];
    return html(
      "div.controls",
      {},
      button("Start (Home)", ICONS.first, () => this.goTo(0)),
      button("Back (Left)", ICONS.back, () => this.goTo(ply - 1)),
      button(`${playLabel} (Space)`, playIcon, () => this.togglePlay()),
      button("Forward (Right)", ICONS.next, () => this.goTo(ply + 1)),
      button("Newest (End)", ICONS.last, () => this.goTo(Infinity)),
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

  /** @param {Replay} replay @param {Choice[]} choices @param {string} view */
  status({ names, moves, shots, ending, opening_plies: openingPlies }, choices, view) {
    const { ply, mover } = this;
    const [last, { turn, caption }] = [moves[ply - 1], shots[ply]];
    const took = last && (ply <= openingPlies ? "as the set opening" : `in ${duration(last.ms)}`);
    const lastMover = last && html("bdi", {}, names[shots[ply - 1].turn ?? 0]);
    const story = last
      ? [lastMover, " played ", html("b", {}, last.move), ` ${took}.`]
      : "The start.";
    const waiting = known.offline ? "The server cannot be reached." : "In play";
    const asking = `Your move, as ${known.about.seats[turn ?? 0]}`;
    return html(
      "div.status",
      {},
      html(
        "div",
        { "aria-live": "polite" },
        html("p.verdict", {}, ending?.headline ?? (choices.length ? asking : waiting)),
        ending?.details.map((detail) => html("p.detail", {}, detail)),
        html("p.story", {}, story),
        gridOf(shots[ply]).height > 0 && caption && html("p.caption", {}, caption),
        view && html("p.caption.view", {}, view),
        mover.problem && html("p.problem", {}, mover.problem),
      ),
      choices.length > 0 && mover.buttons(ply, choices),
    );
  }

  /** @param {import("./charts.js").Cursor} cursor */
  evaluation(cursor) {
    const { graph } = this;
    if (!known.about.has_graphs || !cursor.replay.ending) return null;
    if (Array.isArray(graph)) return evaluationChart(cursor, graph);
    const ask = html("button", { onclick: () => this.requestGraph() }, "Show the evaluation graph");
    return html("div.ask-graph", {}, ask, html("span", { "aria-live": "polite" }, graph));
  }

  /** @param {Replay} replay */
  moveList({ moves }) {
    const item = (
      /** @type {import("./types.js").Move} */ { move, ms },
      /** @type {number} */ at,
    ) => {
      // The slider and the keys reach every move, so Tab need not.
      const attributes = {
        tabindex: -1,
        title: duration(ms),
        "aria-current": at + 1 === this.ply && "step",
      };
      return html(
        "button",
        { ...attributes, onclick: () => this.goTo(at + 1) },
        html("small", {}, at + 1),
        move,
      );
    };
    return html(
      "div.moves",
      { role: "group", "aria-label": "Moves" },
      moves.length ? moves.map(item) : "No moves.",
    );
  }

  /** Scrolls the list to the current move, only when that changes, so the user can scroll it. */
  revealMove() {
    const current = this.element.querySelector(".moves [aria-current]");
    if (!(current instanceof HTMLElement) || current === this.revealed) return;
    this.revealed = current;
    current.parentElement?.scrollTo(0, current.offsetTop - current.offsetHeight * 2);
  }
}

/** @param {string} name @param {string} log */
function logPanel(name, log) {
  return html(
    "details.panel",
    {},
    html("summary", {}, "The log of ", html("bdi", {}, name)),
    html("pre", {}, log),
  );
}
