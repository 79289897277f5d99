// Shows teams' names so that they can be told apart in little room, and finds them.

import { address, html } from "./dom.js";
import { known } from "./source.js";

const SHORTEST_PREFIX = 8;

/** @type {WeakMap<string[], string>} */
const prefixes = new WeakMap();

/** The beginning that most of the names share, up to the end of a word if it has several. @param {string[]} names */
function sharedPrefix(names) {
  const [sorted, most] = [[...names].sort(), Math.floor(names.length / 2) + 1];
  const common = sorted.slice(most - 1).map((last, at) => {
    const [one, other] = [[...sorted[at]], [...last]];
    return one
      .slice(
        0,
        one.findIndex((letter, place) => letter !== other[place] || place === one.length - 1),
      )
      .join("");
  });
  const longest = common.reduce((best, one) => (one.length > best.length ? one : best), "");
  const prefix = longest.match(/^.*[\s_./:-]/u)?.[0] ?? "";
  return [prefix, longest].find((one) => most > 1 && one.length >= SHORTEST_PREFIX) ?? "";
}

/** Splits off the shared beginning, so that the styles can hide it. @param {string} name */
function nameParts(name) {
  const { entrants } = known.overview;
  if (entrants && !prefixes.has(entrants)) prefixes.set(entrants, sharedPrefix(entrants));
  const prefix = prefixes.get(entrants) ?? "";
  const head = name.startsWith(prefix) ? prefix : "";
  return [head && html("span.head", {}, head), html("span.rest", {}, name.slice(head.length))];
}

/** `dir` keeps a right-to-left name from reordering the text around it. @param {string} name */
export function teamName(name) {
  return html("span.name", { title: name, dir: "auto" }, nameParts(name));
}

/** @param {string} name */
export function teamLink(name) {
  return html("a.name", { href: address("team", name), title: name, dir: "auto" }, nameParts(name));
}

/** Whether a name has each word that was typed, in any case and with or without accents. @param {string} name @param {string} typed */
export function isFound(name, typed) {
  const plain = (/** @type {string} */ text) =>
    text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain(typed)
    .split(/\s+/)
    .every((word) => plain(name).includes(word));
}
