// Turns a FEN or PGN into a game, with the coordinator's help.

/** @import { Games, Position } from "./protocol.js" */
import * as api from "./api.js";
import { addSteps, chessStart, emptyTree, treeOf } from "./gametree.js";
import { Unreachable } from "./http.js";
import { warn } from "./shell.js";

/**
 * The game that a position's FEN and moves make.
 * @param {Position} position
 */
export async function readPosition({ fen, moves, variant = "", chess960: wanted }) {
  const { positions: [start, ...steps], chess960 } = await api.replay({ fen, moves, variant, chess960: wanted });
  const tree = emptyTree(start, { fen, variant: shogiName(variant), chess960 });
  addSteps(tree, 0, steps);
  return tree;
}

/** @param {string} [variant]  as a request may name it. The page calls chess "", with or without Chess960. */
export const shogiName = (variant = "") => variant.toLowerCase().replace(/^(chess|chess960|standard)$/, "");

/**
 * Reads a FEN of any game. Only large shogi's have commas, and the board's size tells those games apart.
 * @param {string} fen
 * @param {string} likeliest  the variant to try first
 */
export async function readFEN(fen, likeliest) {
  const shogi = fen.includes(",") ? [likeliest, ...(await api.variants()).slice(1).map(({ name }) => name)].filter(Boolean) : [];
  let cause = "";
  for (const variant of shogi.length > 0 ? shogi : [""]) {
    try {
      return await readPosition({ fen, variant });
    } catch (error) {
      if (error instanceof Unreachable || !(error instanceof Error)) throw error;
      cause ||= error.message.replace(/^invalid FEN: /, "");
    }
  }
  throw new Error(`Invalid FEN: ${cause}`);
}

/**
 * Reads the first game of a PGN text.
 * @param {string} pgn
 */
export async function readGame(pgn) {
  return pgn.trim() === "*" ? emptyTree(chessStart, {}) : acceptGame(await api.games(pgn, 1));
}

/**
 * Takes what is legal of a game, and warns of the rest. A game of which nothing can be used is an error.
 * @param {Games} answer
 */
export function acceptGame({ game }) {
  const [first, ...others] = game.warnings;
  if (first && (game.nodes.length === 0 || game.nodes.length === 1 && game.tags.length === 0)) throw new Error(first);
  if (first) warn(`${first}${others.length > 0 ? ` (and ${others.length} more)` : ""}`);
  return treeOf(game);
}
