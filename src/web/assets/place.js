// Where the reader is: the parts of the address, and the scroll position that Back returns to.

/** The scroll position of each entry in the tab's history. @type {Map<number, number>} */
const scrolls = new Map();
let entry = 0;

export function addressParts() {
  try {
    return location.hash.split("?")[0].split("/").slice(1).map(decodeURIComponent);
  } catch {
    return ["unreadable"];
  }
}

function options() {
  return new URLSearchParams(location.hash.split("?")[1]);
}

/** A search or a filter, which is kept in the address so that it can be linked to. @param {string} name */
export function option(name) {
  return options().get(name) ?? "";
}

/** @param {string} name @param {string} value */
export function setOption(name, value) {
  const all = options();
  if (value) all.set(name, value);
  else all.delete(name);
  replaceAddress((location.hash.split("?")[0] || "#/") + (all.size ? `?${all}` : ""));
}

/** @param {string} hash */
export function replaceAddress(hash) {
  history.replaceState(history.state, "", hash);
}

/** Saves the old page's scroll position and returns the new page's. Call it before the swap. */
export function arrive() {
  history.scrollRestoration = "manual";
  scrolls.set(entry, scrollY);
  entry = history.state?.entry ?? Math.random();
  history.replaceState({ entry }, "");
  return scrolls.get(entry) ?? 0;
}
