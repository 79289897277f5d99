// Loads the documents, from a server and its event stream or from a static site's files.

/** @import {About, Board, Boards, Overview, Progress} from "./types.js" */

const folder = document.documentElement.dataset.folder;
export const isStatic = folder !== undefined;

/** Shared state. `about` and a tournament's `overview` are set before any page is drawn. */
export const known = {
  about: /** @type {About} */ ({}),
  overview: /** @type {Overview} */ ({}),
  /** @type {Progress | null} */
  progress: null,
  /** @type {Boards} */
  live: { running: false, in_play: 0, boards: [] },
  offline: false,
  /** How far the server's clock is ahead of ours. */
  skewMs: 0,
};

/**
 * @param {string} name
 * @returns {Promise<any>} `null` if there is no such document.
 */
export async function load(name) {
  if (isStatic) return loadScript(`${folder}/${name}.js`);
  const response = await fetch(`api/${name}`);
  if (response.status === 404) return null;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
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

/** @param {() => void} onResults @param {() => void} onBoards */
export function listen(onResults, onBoards) {
  /** @type {EventSource | undefined} */
  let events;
  const connect = () => {
    events?.close();
    // A browser allows six connections to a server, and hidden tabs would hold them all.
    if (document.hidden) return;
    const stream = (events = new EventSource("api/events"));
    stream.addEventListener("hello", ({ data }) => {
      known.skewMs = JSON.parse(data).now_ms - Date.now();
      known.offline = false;
    });
    stream.addEventListener("progress", ({ data }) => {
      known.progress = JSON.parse(data);
      onResults();
    });
    stream.addEventListener("boards", ({ data }) => {
      known.live = JSON.parse(data);
      onBoards();
    });
    stream.onerror = () => {
      known.offline = true;
      known.live = { running: false, in_play: 0, boards: [] };
      onBoards();
      // EventSource reconnects by itself, except after an answer such as a proxy's error page.
      if (stream.readyState === EventSource.CLOSED) setTimeout(connect, 3000);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
}

/** The time that each side has used, including the current turn. @param {Board} board */
export function usedNow(board) {
  const thinking = Math.max(0, Date.now() + known.skewMs - board.asked_at_ms);
  return board.used_ms.map((used, seat) => used + (seat === board.shot.turn ? thinking : 0));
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
