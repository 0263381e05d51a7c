// Fetches the legal moves of the shown position. The board never waits for them.

/** @import { Move, Position } from "./protocol.js" */
import { replay } from "./api.js";
import { retrying } from "./http.js";
import { warn } from "./shell.js";

const mostRemembered = 200; // positions

/** @type {Map<string, Move[]>} */
const remembered = new Map();
let wanted = "";
let request = new AbortController();

/**
 * @param {Position} position
 * @param {(legal: Move[] | undefined, isNew: boolean) => void} take  is told of a new position at once, and again when its moves arrive
 */
export async function findLegalMoves(position, take) {
  const key = JSON.stringify(position);
  if (key === wanted) return;
  wanted = key;
  request.abort();
  take(remembered.get(key), true);
  if (remembered.has(key)) return;
  const { signal } = request = new AbortController();
  try {
    const { legal } = await retrying(() => replay(position, AbortSignal.any([signal, AbortSignal.timeout(10_000)])), signal);
    if (remembered.size >= mostRemembered) remembered.clear();
    remembered.set(key, legal);
    if (!signal.aborted) take(legal, false);
  } catch (error) {
    if (!signal.aborted) warn(error);
  }
}
