// Loads the documents, from a server or from a static site's files.

/** @import {Overview, RunProgress} from "./tournament_types.js" */
/** @import {About, Board, Boards} from "./types.js" */

const folder = document.documentElement.dataset.folder;
export const isStatic = folder !== undefined;

/** Shared state. `about` and a tournament's `overview` are set before any page is drawn. */
export const known = {
  about: /** @type {About} */ ({}),
  overview: /** @type {Overview} */ ({}),
  /** @type {RunProgress | null} */
  progress: null,
  /** @type {Boards} */
  live: { running: false, in_play: 0, boards: [] },
  offline: false,
  /** Identifies the run of the server that this page was loaded from. */
  server: "",
  /** How far the server's clock is ahead of ours. */
  skewMs: 0,
};

/**
 * @param {string} name
 * @returns {Promise<any>} `null` if there is no such document.
 */
export async function load(name) {
  if (isStatic) return loadScript(`${folder}/${name}.js`);
  const response = await ask(name);
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** `?page` keeps the request from starting a game. @param {string} route */
export function apiAddress(route) {
  return `api/${route}?page`;
}

/** @param {string} route @param {RequestInit} [options] @returns {Promise<Response>} */
export async function ask(route, options) {
  const response = await fetch(apiAddress(route), options);
  // A proxy's error page names no server.
  const server = response.headers.get("x-testgame-server") ?? known.server;
  return isSameServer(server) ? response : new Promise(() => {});
}

/** Loads the page afresh if another server has taken the address. @param {string} server */
export function isSameServer(server) {
  known.server ||= server;
  if (server !== known.server) location.reload();
  return server === known.server;
}

/** A page at a `file:` URL may run a script beside it, but not fetch it. @param {string} src */
function loadScript(src) {
  return new Promise((resolve) => {
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = script.onerror = () => {
      script.remove();
      resolve(Reflect.get(script, "data") ?? null);
    };
    document.head.append(script);
  });
}

/** @param {unknown} error */
export function explain(error) {
  const unreachable = error instanceof TypeError || !(error instanceof Error);
  return unreachable ? "The server cannot be reached." : error.message;
}

/** The time that each side has used, including the current turn. @param {Board} board */
export function usedNow(board) {
  return board.used_ms.map((used, seat) => used + (seat === board.asked ? thinkingMs(board) : 0));
}

/** The length of the current turn so far. @param {Board} board */
export function thinkingMs(board) {
  const isRunning = !board.is_starting && board.is_on_clock;
  return isRunning ? Math.max(0, Date.now() + known.skewMs - board.asked_at_ms) : 0;
}

/**
 * Returns a function that runs `work`. Calls during a run or its pause merge into one more run.
 * @param {() => Promise<void>} work
 * @param {number} pauseMs
 */
export function throttled(work, pauseMs) {
  let [busy, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
        await new Promise((resolve) => setTimeout(resolve, pauseMs));
      }
    } finally {
      busy = false;
    }
  };
}
