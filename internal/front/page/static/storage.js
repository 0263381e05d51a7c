// The latest games, in the browser's local storage. Each tab writes keys of its own, so no tab overwrites another's edits.

/** @import { Place } from "./game.js" */
import { randomID } from "./gametree.js";

/** @typedef {Place & {key: string, time: number}} Stored */

const prefix = "brethren-game-";
const mostGames = 30;
const pageLoad = randomID();

/** @type {Map<string, string>} for each game's id, the key that this tab read it from or last wrote it to */
const keys = new Map();

/** @returns {Stored[]} the latest last */
export function storedGames() {
  return Object.keys(localStorage).filter((key) => key.startsWith(prefix)).flatMap((key) => {
    try {
      const { tree, at, time } = JSON.parse(localStorage.getItem(key) ?? "");
      return tree.nodes[at].fen ? [{ tree, at, time, key }] : [];
    } catch {
      return []; // damaged, which must not keep the page from starting
    }
  }).sort((a, b) => a.time - b.time);
}

/** @param {Stored} stored  a game that this tab goes on with, so that saving it replaces this copy */
export const adopt = ({ tree, key }) => keys.set(tree.id, key);

/**
 * Stores a game, dropping the oldest ones if there is no room. It returns the key, or "" if the game alone is too large.
 * @param {Place} place
 */
export function store({ tree, at }) {
  const [key, earlier] = [`${prefix}${tree.id}-${pageLoad}`, keys.get(tree.id)];
  const text = JSON.stringify({ tree, at, time: Date.now() });
  const oldest = () => storedGames().map((game) => game.key).filter((other) => other !== key && other !== earlier);
  if (!earlier) for (const other of oldest().slice(0, -mostGames)) localStorage.removeItem(other);
  /** @type {[string, string][]} */
  const dropped = [];
  while (!tryToSet(key, text)) {
    const [other] = oldest();
    if (!other) {
      for (const [name, value] of dropped) tryToSet(name, value);
      return "";
    }
    dropped.push([other, localStorage.getItem(other) ?? ""]);
    localStorage.removeItem(other);
  }
  if (earlier && earlier !== key) localStorage.removeItem(earlier);
  keys.set(tree.id, key);
  return key;
}

/** @type {(key: string, text: string) => boolean} */
function tryToSet(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
