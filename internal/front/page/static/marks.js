// A move's annotations as people read them: glyphs, comments, and the score in a comment.

/** @import { Node } from "./gametree.js" */
import { forWhite } from "./format.js";

/** @type {Record<number, string | undefined>} by NAG */
const glyphs = {
  1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: " □", 10: " =", 13: " ∞", 14: " ⩲", 15: " ⩱", 16: " ±", 17: " ∓", 18: " +−", 19: " −+", 146: " N",
};

/** The marks of bad moves, the worst first. */
export const errors = [
  { nag: 4, name: "blunder", plural: "blunders" },
  { nag: 2, name: "mistake", plural: "mistakes" },
  { nag: 6, name: "inaccuracy", plural: "inaccuracies" },
];

/** A command for programs within a comment, such as [%eval 0.31] or [%clk 0:03:00]. */
export const command = /\[%[^\]]*\]/g;

/** @param {Node} node */
export const glyphsOf = ({ nags = [] }) => nags.map((nag) => glyphs[nag] ?? ` $${nag}`).join("");

/** @param {Node} node */
export const errorOf = ({ nags = [] }) => errors.find(({ nag }) => nags.includes(nag))?.name ?? "";

/** @type {(comments?: string[]) => string} The words of comments, without their commands. */
export const proseOf = (comments = []) => comments.map((comment) => comment.replace(command, "").trim()).filter(Boolean).join(" ");

/**
 * The score that an annotator gave the position after a move, for White.
 * @param {Node} node
 */
export function evalOf({ comments = [], white_to_move }) {
  const [, mate, number] = comments.join(" ").match(/\[%eval\s+(#?)([-+]?\d*\.?\d+)/) ?? [];
  if (number === undefined) return undefined;
  if (mate && Number(number) === 0) return forWhite({ mate: 0 }, white_to_move); // it has no sign: the side to move is mated
  return forWhite(mate ? { mate: Number(number) } : { cp: Math.round(100 * Number(number)) }, true);
}
