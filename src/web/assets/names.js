// Shows teams' names so that they can be told apart in little room, and finds them.

import { address, html } from "./dom.js";
import { known } from "./source.js";

const SHORTEST_PREFIX = 8;
/** A name of up to this many characters fits even the crosstable whole. */
const SHORT_NAME = 12;
/** How many characters stay on each side of a place where names begin to differ. */
const CONTEXT = 3;

/**
 * @typedef {object} Likeness
 * @property {string} prefix The beginning that most of the names share.
 * @property {Set<string>} forks Each beginning after which two of the names differ.
 */

/** @type {WeakMap<string[], Likeness>} */
const likenesses = new WeakMap();

/** @param {string} one @param {string} other */
function commonBeginning(one, other) {
  const [own, others] = [[...one], [...other]];
  const end = own.findIndex((letter, at) => letter !== others[at]);
  return end < 0 ? one : own.slice(0, end).join("");
}

/** The text up to the end of its last whole word. @param {string} text */
function wholeWords(text) {
  return text.match(/^.*[\s_./:-]/u)?.[0] ?? "";
}

/** The beginning that most of the names share, up to the end of a word if it has several. @param {string[]} sorted */
function sharedPrefix(sorted) {
  const most = Math.floor(sorted.length / 2) + 1;
  // Every name keeps at least its last letter.
  const common = sorted
    .slice(most - 1)
    .map((last, at) => commonBeginning(sorted[at].replace(/.$/u, ""), last));
  const longest = common.reduce((best, one) => (one.length > best.length ? one : best), "");
  const choices = [wholeWords(longest), longest];
  return choices.find((one) => most > 1 && one.length >= SHORTEST_PREFIX) ?? "";
}

/** @returns {Likeness} */
function likeness() {
  const { entrants = [] } = known.overview;
  let found = likenesses.get(entrants);
  if (!found) {
    const sorted = [...entrants].sort();
    const forks = new Set(sorted.slice(1).map((name, at) => commonBeginning(sorted[at], name)));
    likenesses.set(entrants, (found = { prefix: sharedPrefix(sorted), forks }));
  }
  return found;
}

/**
 * Marks the stretches of a name that do not help to tell it from any other. They lie between the
 * places where it parts from other names, so no two names read the same once they are left out.
 * @param {string} head The name's beginning, which is already left out. @param {string} rest
 */
function markSharedStretches(head, rest) {
  const [{ forks }, letters] = [likeness(), [...rest]];
  if (letters.length <= SHORT_NAME) return [rest];
  const text = (/** @type {number} */ from, to = Infinity) => letters.slice(from, to).join("");
  const parts = [];
  let [before, written, needed] = ["", 0, CONTEXT];
  for (let at = 0; at <= letters.length; before += letters[at++]) {
    if (!forks.has(head + before)) continue;
    const word = [...wholeWords(before)].length;
    const resume = at - word <= CONTEXT + 1 ? word : at - CONTEXT;
    if (resume - needed >= CONTEXT) {
      parts.push(text(written, needed), html("span.shared", {}, text(needed, resume)));
      written = resume;
    }
    needed = Math.max(at + 1, resume + CONTEXT, needed);
  }
  return [...parts, text(written)];
}

/** Splits off what a name shares with others, so that the styles can hide it. @param {string} name */
function nameParts(name) {
  const { prefix } = likeness();
  const head = name.startsWith(prefix) ? prefix : "";
  const rest = markSharedStretches(head, name.slice(head.length));
  return [head && html("span.head", {}, head), html("span.rest", {}, rest)];
}

/** `dir` keeps a right-to-left name from reordering the text around it. @param {string} name */
export function teamName(name) {
  return html("span.name", { title: name, dir: "auto" }, nameParts(name));
}

/** @param {string} name */
export function teamLink(name) {
  return html("a.name", { href: address("team", name), title: name, dir: "auto" }, nameParts(name));
}

const LETTER_ORDER = new Intl.Collator("en", { sensitivity: "base" });
const ALPHABET = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
/** What a character may be typed as on an English keyboard. Æ, for one, takes two letters. */
const SPELLINGS = [
  "",
  ...Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at).toUpperCase()),
  ...ALPHABET.flatMap((first) => ALPHABET.map((second) => first + second)),
];
/** @type {Map<string, string>} */
const spellings = new Map();

/** The spelling that the browser sorts as equal to a character, as L is to Ł. @param {string} character */
function plainSpelling(character) {
  if (LETTER_ORDER.compare(character, "ZZZ") > 0) return character;
  if (!spellings.has(character)) {
    const equal = SPELLINGS.find((plain) => LETTER_ORDER.compare(plain, character) === 0);
    spellings.set(character, equal ?? character);
  }
  return spellings.get(character) ?? character;
}

/** Capitals are used because ı sorts apart from i, although both have the capital I. @param {string} text */
function searchable(text) {
  const unmarked = text.normalize("NFKD").replace(/\p{M}/gu, "");
  return unmarked.toUpperCase().replace(/\P{ASCII}/gu, plainSpelling);
}

/** Whether a name has each word that was typed, whatever the case, accents and special letters of either. @param {string} name @param {string} typed */
export function isFound(name, typed) {
  const [plain, words] = [searchable(name), searchable(typed).split(/\s+/)];
  return words.every((word) => plain.includes(word));
}
