// The latest games, in the browser's local storage. Each tab writes keys of its own, so no tab overwrites or removes another's edits.

/** @import { Place } from "./game.js" */
/** @import { GameTree } from "./gametree.js" */
import { randomID } from "./gametree.js";

/** @typedef {Place & {key: string, time: number}} Stored */

const prefix = "brethren-game-";
const mostGames = 30;

/** @type {Map<string, {key: string, tree: GameTree}>} for each game's id, the copy that this tab read or last wrote */
const copies = new Map();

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

/**
 * Lets this tab go on with a stored game. It gets a new id, since another tab may be saving it under the old one.
 * @param {Stored} stored
 */
export function adopt({ tree, key }) {
  tree.id = randomID();
  copies.set(tree.id, { key, tree });
}

/**
 * The key of the copy that saving a game replaces. There is none if another tab has edited that copy since.
 * @param {GameTree} tree
 */
function replacedKey({ id }) {
  const copy = copies.get(id);
  if (!copy || copy.key === prefix + id) return copy?.key;
  const text = (/** @type {GameTree} */ tree) => JSON.stringify({ ...tree, id: "" });
  return storedGames().find(({ key, tree }) => key === copy.key && text(tree) === text(copy.tree))?.key;
}

/**
 * Stores a game, dropping the oldest ones if there is no room. It returns the key, or "" if the game alone is too large.
 * @param {Place} place
 */
export function store({ tree, at }) {
  const [key, earlier] = [prefix + tree.id, replacedKey(tree)];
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
  copies.set(tree.id, { key, tree });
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
