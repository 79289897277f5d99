// A game's page: a replay to step through, which grows while the game is in play.

import { boardPicture } from "./board.js";
import { evaluationChart, timeChart } from "./charts.js";
import { controls, moveList } from "./controls.js";
import { address, html, notice, paint } from "./dom.js";
import { gridOf } from "./grid.js";
import { HandKeeper } from "./hand.js";
import { hasKey, postWithKey } from "./key.js";
import { Mover } from "./mover.js";
import { replaceAddress } from "./place.js";
import { playerCard } from "./players.js";
import { reviewPanel } from "./review.js";
import { explain, known, load, throttled } from "./source.js";
import { logPanel, story, timeTable, verdictDetails } from "./story.js";

/** @import {Choice, GameReplay, Review, View} from "./types.js" */

const AUTOPLAY_MS = 700;
/** How long a person sees their own move before a quick reply is shown. */
const HOLD_MS = 450;
/** How long a game's result may take to follow its last move. */
const RESULT_MS = 3000;

/** @implements {View} */
export class GameView {
  element = html("div.game");
  title = "Game";
  /** @type {GameReplay | null} */
  replay = null;
  /** The graph, or what to say in its place. @type {number[] | string | null} */
  graph = null;
  /** The review, or what to say in its place. @type {Review | string | null} */
  review = null;
  /** @type {Element | null} */
  revealed = null;
  autoplay = 0;
  addressTimer = 0;
  hold = { ply: 0, until: 0 };
  reload = throttled(() => this.fetchReplay(), 50);
  /** When a tournament's game left those in play without a result, or 0. */
  goneAt = 0;
  hands = new HandKeeper(() => this.draw());
  mover = new Mover(
    () => this.draw(),
    () => {
      this.hold = { ply: this.ply + 1, until: Date.now() + HOLD_MS };
      setTimeout(() => this.draw(), HOLD_MS + 1);
    },
  );

  /** @param {string} id @param {string} [ply] By default the newest position is shown. */
  constructor(id, ply = "") {
    this.id = id;
    this.chosenPly = /^\d+$/.test(ply) ? Number(ply) : Infinity;
    if (known.about.only_game && hasKey()) postWithKey("start").catch(() => this.draw());
  }

  /** The live board, unless the replay is of another play of the game and has yet to be replaced. */
  get board() {
    const { replay } = this;
    if (!replay || replay.ending || replay.is_void) return undefined;
    return known.live.boards.find(({ id, stamp }) => id === this.id && stamp === replay.stamp);
  }

  /** Whether the engine can give this game a graph and a review. */
  get canStudy() {
    return known.about.has_graphs && Boolean(this.replay?.ending);
  }

  get ply() {
    const held = Date.now() < this.hold.until ? this.hold.ply : Infinity;
    return Math.min(this.chosenPly, held, this.replay?.moves.length ?? 0);
  }

  async fetchReplay() {
    let lack =
      "There is no such game here. It may not be stored yet, or a rerun may have replaced it.";
    try {
      /** @type {GameReplay | null} */
      const loaded = await load(`replays/${encodeURIComponent(this.id)}`);
      if (loaded?.ending && known.about.only_game && hasKey()) {
        loaded.ending = await postWithKey("ending").then(
          (answer) => answer.json(),
          () => loaded.ending,
        );
      }
      // For a moment after its last move a game is neither in play nor stored.
      if (loaded || this.replay?.ending) this.take(loaded);
    } catch (error) {
      lack = explain(error);
    }
    // While games are in play, a review would take a core from them, so the reader has to ask.
    const isIdle = known.about.only_game || known.live.in_play === 0;
    if (this.canStudy && isIdle && this.review === null) this.requestReview();
    if (this.replay) this.draw();
    else paint(this.element, notice(lack));
  }

  /** A rerun's replay also resets the studies. @param {GameReplay | null} replay */
  take(replay) {
    if (replay?.stamp !== this.replay?.stamp) this.graph = this.review = null;
    // A layout is sent only where it changes.
    replay?.shots.forEach((shot, ply) => (shot.layout ??= replay.shots[ply - 1]?.layout));
    this.replay = replay;
  }

  showResults() {
    this.reload();
  }

  showBoards() {
    const { replay, board } = this;
    if (replay?.ending || replay?.is_void) return;
    const { in_play: inPlay, boards } = known.live;
    if (!board && boards.some(({ id }) => id === this.id)) return void this.reload();
    if (board && board.is_withheld !== Boolean(replay?.is_withheld)) return void this.reload();
    if (board || !replay || known.offline || inPlay > boards.length) this.goneAt = 0;
    else if (!this.goneAt) {
      this.goneAt = Date.now();
      setTimeout(() => this.draw(), RESULT_MS + 1);
    }
    if (replay && board?.last && board.ply === replay.moves.length + 1) {
      replay.moves.push(board.last);
      replay.shots.push(board.shot);
    }
    // The stream leaves out some moves of a fast game, and some games of a large run.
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
    this.addressTimer = setTimeout(() => replaceAddress(link), 150);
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
    this.moveCursor(this.ply === this.replay?.moves.length ? 0 : this.ply + 1);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Record<string, number | undefined>} */
    const plies = { ArrowLeft: this.ply - 1, ArrowRight: this.ply + 1, Home: 0, End: Infinity };
    const ply = plies[event.key];
    const isOnControl = event.target instanceof Element && event.target.matches("button, summary");
    if (ply !== undefined) this.goTo(ply);
    else if (event.key === "Escape") this.mover.cancel();
    else if (event.key === " " && !isOnControl) this.togglePlay();
    else return;
    event.preventDefault();
  }

  close() {
    this.pause();
    clearTimeout(this.addressTimer);
  }

  async requestGraph() {
    const stamp = this.replay?.stamp;
    this.graph = "Working it out, with the time that the games leave free…";
    this.draw();
    const graph = await load(`graphs/${encodeURIComponent(this.id)}`).catch(explain);
    if (stamp === this.replay?.stamp) this.graph = graph ?? "This game has no graph.";
    this.draw();
  }

  async requestReview() {
    const stamp = this.replay?.stamp;
    this.review = "Looking for the moves that cost most…";
    this.draw();
    const review = await load(`reviews/${encodeURIComponent(this.id)}`).catch(explain);
    if (stamp === this.replay?.stamp) this.review = review ?? "This game has no review.";
    this.draw();
  }

  draw() {
    const { replay, ply, board, mover } = this;
    if (!replay) return;
    if (board) {
      this.hands.follow(board.question);
      mover.turnTo(board.question);
    }
    const choices = this.choices();
    const [grid, { ending }] = [gridOf(replay.shots[ply]), replay];
    const cursor = { replay, ply, goTo: (/** @type {number} */ to) => this.goTo(to) };
    const picture = boardPicture(replay.shots[ply], {
      large: true,
      hints: mover.clicked.length === 0,
    });
    const stepping = controls(cursor, this.autoplay !== 0, () => this.togglePlay());
    const limits = html("p.footnote.limits", {}, known.about.limits.join(" "));
    this.element.style.setProperty(
      "--aspect",
      String(grid.height ? grid.box.width / grid.box.height : 1),
    );
    paint(
      this.element,
      html("div.table-top", {}, picture, mover.targets(choices, grid)),
      html(
        "div.players",
        {},
        [0, 1].map((seat) => playerCard(replay, ply, board, seat)),
      ),
      html(
        "div.sheet.stack",
        {},
        html("section.panel", {}, stepping, this.status(replay, choices)),
        this.canStudy && reviewPanel(cursor, this.review, () => this.requestReview()),
        html(
          "section.panel",
          {},
          timeChart(cursor),
          this.evaluation(cursor),
          ending && timeTable(ending),
          limits,
        ),
        !replay.is_withheld && html("section.panel", {}, moveList(cursor)),
        (ending?.logs ?? []).map((log, seat) => log && logPanel(replay.names[seat], log)),
      ),
    );
    mover.restoreFocus(this.element, grid);
    this.revealMove();
  }

  /** The moves that this page's link may make on the board that is shown. */
  choices() {
    const [{ board, mover }, { hand }] = [this, this.hands];
    const isAsked = hasKey() && board?.ply === this.ply && board.question === hand?.question;
    return isAsked && mover.answered !== hand.question ? hand.choices : [];
  }

  /** The seat of the person at this page. Two people who share a link take turns at it. */
  get ownSeat() {
    const seats = this.hands.hand?.seats ?? [];
    return seats.length === 1 ? seats[0] : seats.find((seat) => seat === this.board?.asked);
  }

  /** What a game that has no result is waiting for. */
  awaited() {
    const { board, ownSeat, goneAt } = this;
    const { seats, only_game: onlyGame } = known.about;
    if (this.replay?.is_void) return "The game is void, and counts against nobody.";
    if (known.offline) return "Offline";
    if (board?.is_starting) return "Starting: the bots are getting ready";
    if (board?.asks_person && hasKey() && board.asked === ownSeat)
      return `Your move, as ${seats[ownSeat]}`;
    if (ownSeat !== undefined && board && board.asked !== null && board.asked !== ownSeat)
      return `Waiting for ${seats[board.asked]}`;
    if (!onlyGame && goneAt && Date.now() - goneAt >= RESULT_MS)
      return "The game was stopped or is void. It has no result until it is played again.";
    if (board || known.progress?.complete || !onlyGame) return "In play";
    return hasKey()
      ? "It starts when each player's link is open"
      : "It starts when the link that testgame printed is opened";
  }

  /** What only the person at this page may see. */
  privateView() {
    const { hand } = this.hands;
    if (!this.board || !hand?.view) return null;
    const age = hand.is_view_old && html("small", {}, "At your last turn: ");
    return html("p.caption.view", {}, age, hand.view);
  }

  /** @param {GameReplay} replay @param {Choice[]} choices */
  status(replay, choices) {
    const [{ ply, mover }, { ending, moves, shots }] = [this, replay];
    const back = html("button", { onclick: () => this.goTo(Infinity) }, "Back to the game");
    const problem = mover.problem || this.hands.problem;
    const isPast = this.board && this.chosenPly < moves.length;
    return html(
      "div.status",
      {},
      html(
        "div",
        { "aria-live": "polite" },
        html("p.verdict", {}, ending?.headline ?? this.awaited()),
        ending && verdictDetails(ending),
        isPast &&
          html("p.past", {}, "This is an earlier position, and the clock is running. ", back),
        replay.is_void && html("p.detail", {}, "The terminal that started the game says why."),
        this.board?.hint && html("p.hint", {}, this.board.hint),
        !replay.is_withheld &&
          story(replay, ply, this.chosenPly < moves.length ? undefined : this.ownSeat),
        gridOf(shots[ply]).height > 0 &&
          shots[ply].caption &&
          html("p.caption", {}, shots[ply].caption),
        this.privateView(),
        problem && html("p.problem", {}, problem),
      ),
      choices.length > 0 && mover.buttons(choices),
    );
  }

  /** @param {import("./charts.js").Cursor} cursor */
  evaluation(cursor) {
    const { graph } = this;
    if (!this.canStudy) return null;
    if (Array.isArray(graph)) return evaluationChart(cursor, graph);
    const ask = html("button", { onclick: () => this.requestGraph() }, "Show the evaluation graph");
    return html("div.ask-graph", {}, ask, html("span", { "aria-live": "polite" }, graph));
  }

  /** Scrolls the list to the current move, only when that changes, so the user can scroll it. */
  revealMove() {
    const current = this.element.querySelector(".moves [aria-current]");
    if (!(current instanceof HTMLElement) || current === this.revealed) return;
    this.revealed = current;
    current.parentElement?.scrollTo(0, current.offsetTop - current.offsetHeight * 2);
  }
}
