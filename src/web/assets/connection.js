// Follows the server's event stream, and notices when that has gone silent.

import { apiAddress, isSameServer, known } from "./source.js";

/** The server sends something every two seconds. */
const SILENCE_MS = 6000;
const RETRY_MS = 1500;
const REPORT_MS = 30_000;

/** @param {() => void} onResults @param {() => void} onBoards */
export function listen(onResults, onBoards) {
  /** @type {EventSource | undefined} */
  let events;
  let timer = 0;

  const lose = () => {
    events?.close();
    Object.assign(known, { offline: true, live: { running: false, in_play: 0, boards: [] } });
    onBoards();
    clearTimeout(timer);
    timer = setTimeout(connect, RETRY_MS);
  };
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(lose, SILENCE_MS);
  };
  /** @type {Record<string, (data: any) => void>} */
  const handlers = {
    hello({ server, now_ms: now }) {
      if (!isSameServer(server)) return events?.close();
      Object.assign(known, { skewMs: now - Date.now(), offline: false });
    },
    progress(progress) {
      if (progress.edition !== known.about.edition) return location.reload();
      known.progress = progress;
      onResults();
    },
    boards(boards) {
      known.live = boards;
      onBoards();
    },
    beat() {},
  };
  const connect = () => {
    events?.close();
    clearTimeout(timer);
    // A browser allows six connections to a server, and hidden tabs would hold them all.
    if (document.hidden) return;
    events = Object.assign(new EventSource(apiAddress("events")), { onerror: lose });
    for (const [name, handle] of Object.entries(handlers)) {
      events.addEventListener(name, ({ data }) => {
        expectMore();
        handle(JSON.parse(data));
      });
    }
    expectMore();
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  reportFromBackground();
}

/** Tells the server of a hidden tab, which has no event stream, so that the server stays up. */
function reportFromBackground() {
  const tab = Math.floor(Math.random() * 2 ** 50);
  let isClosing = false;
  const report = () =>
    navigator.sendBeacon(apiAddress(`tabs/${tab}/${document.hidden && !isClosing}`));
  for (const kind of ["pagehide", "pageshow"]) {
    addEventListener(kind, () => {
      isClosing = kind === "pagehide";
      report();
    });
  }
  document.addEventListener("visibilitychange", report);
  setInterval(() => document.hidden && report(), REPORT_MS);
}
