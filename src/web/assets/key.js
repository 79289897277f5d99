// The key that the person who started a game has, and the requests that need it.

import { ask } from "./source.js";

const KEY_ITEM = "testgame-key";

/** @type {string | null} */
let moveKey = null;

/** Moves the key from the address, which may be projected or shared, to this tab's storage. */
export function takeKey() {
  const given = new URLSearchParams(location.hash.slice(1)).get("key");
  if (given) history.replaceState(null, "", "#/");
  moveKey = given ?? moveKey;
  try {
    if (given) sessionStorage.setItem(KEY_ITEM, given);
    moveKey ??= sessionStorage.getItem(KEY_ITEM);
  } catch {
    // Without storage the key lasts until a reload.
  }
}

export function hasKey() {
  return moveKey !== null;
}

/** Forgets a key that turns out to be an earlier game's. @param {string} route @param {object} [body] */
export async function postWithKey(route, body = {}) {
  const key = moveKey;
  const headers = { Authorization: `Bearer ${key}`, "Content-Type": "application/json" };
  const response = await ask(route, { method: "POST", headers, body: JSON.stringify(body) });
  if (response.status === 403 && key === moveKey) moveKey = null;
  if (!response.ok) throw new Error(await response.text());
  return response;
}
