// Scores and counts, as people read them.

/** @import { Score } from "./protocol.js" */

/** Centipawns beyond which gauges and charts show no difference. */
export const decisive = 1000;

/** The least score of a win that a recognizer or a tablebase knows. */
const knownWin = 20000;

/**
 * Turns a score for the side to move into one for White.
 * @param {Score} score
 * @param {boolean} whiteToMove
 * @returns {{text: string, centipawns: number}}
 */
export function forWhite({ cp = 0, mate }, whiteToMove) {
  const sign = whiteToMove ? 1 : -1;
  if (mate !== undefined) {
    return { text: `#${sign * mate}`.replace("-", "−"), centipawns: sign * (mate > 0 ? decisive : -decisive) };
  }
  const text = Math.abs(cp) < knownWin ? pawns(sign * cp, 2) : sign * cp > 0 ? "1–0" : "0–1";
  return { text, centipawns: Math.max(-decisive, Math.min(decisive, sign * cp)) };
}

/** @type {(centipawns: number, digits: number) => string} */
export const pawns = (centipawns, digits) =>
  (centipawns > 0 ? "+" : centipawns < 0 ? "−" : "") + (Math.abs(centipawns) / 100).toFixed(digits);

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} n */
export const count = (n) => compact.format(n);

/** @type {(n: number, noun: string) => string} */
export const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const minutes = Math.floor(milliseconds / 60000);
  if (minutes === 0) return `${(milliseconds / 1000).toFixed(1)}\u00a0s`;
  return `${minutes}\u00a0min\u00a0${Math.floor(milliseconds / 1000) % 60}\u00a0s`;
}
