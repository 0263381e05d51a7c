// Scores, counts, times and move numbers, as people read them.

/** @import { Score, Step } from "./protocol.js" */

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

/** @type {(n: number, noun: string, plural?: string) => string} */
export const counted = (n, noun, plural = `${noun}s`) => `${n} ${n === 1 ? noun : plural}`;

/** @param {number} milliseconds */
export function duration(milliseconds) {
  const minutes = Math.floor(milliseconds / 60000);
  if (minutes === 0) return `${(milliseconds / 1000).toFixed(1)}\u00a0s`;
  if (minutes >= 60) return `${Math.floor(minutes / 60)}\u00a0h\u00a0${minutes % 60}\u00a0min`;
  return `${minutes}\u00a0min\u00a0${Math.floor(milliseconds / 1000) % 60}\u00a0s`;
}

const dateAndTime = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "numeric" });

/** @param {string} time  as JSON has it */
export const when = (time) => dateAndTime.format(new Date(time));

/** The centipawns that multiply White's odds by e, in the gauge and the graph. */
const oddsScale = 270;

/** @type {(centipawns: number) => number} White's share of a gauge, from 0 to 1. */
export const whiteShare = (centipawns) => 1 / (1 + Math.exp(-centipawns / oddsScale));

/** @param {string} result  as PGN has it */
export const resultText = (result) => result.replaceAll("1/2", "½").replace("-", "–").replace("*", "");

/** @typedef {Pick<Step, "move_number" | "white_to_move">} Turn */

/** @param {Turn} turn  the position before the move */
export const moveNumber = ({ move_number, white_to_move }) => `${move_number}${white_to_move ? "." : "…"} `;

/**
 * The number that goes before a line's move: White's always have one, and Black's only at the start.
 * @param {Turn} from
 * @param {number} index
 */
export function numberInLine(from, index) {
  const ply = index + (from.white_to_move ? 0 : 1);
  return ply % 2 === 0 || index === 0 ? moveNumber({ move_number: from.move_number + Math.floor(ply / 2), white_to_move: ply % 2 === 0 }) : "";
}

/** @type {(from: Turn, san: string[]) => string} */
export const numbered = (from, san) => san.map((move, index) => numberInLine(from, index) + move).join(" ");
