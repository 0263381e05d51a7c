// A game as a tree of variations. It is plain data, so it can be copied and stored; nodes refer to each other by index.

/** @import { GameNode, ParsedGame, Position, Step } from "./protocol.js" */

/** @typedef {GameNode & {children: number[]}} Node  the first child continues the line */
/** @typedef {Omit<ParsedGame, "nodes"> & {id: string, nodes: Node[]}} GameTree  node 0 is the start; edits keep the id */

export const nullMove = "0000";

/** @type {Step} */
export const chessStart = { fen: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", white_to_move: true, move_number: 1 };

export const randomID = () => Math.random().toString(36).slice(2);

/**
 * @param {ParsedGame} game
 * @returns {GameTree}
 */
export function treeOf({ variant, chess960, tags, result, nodes }) {
  /** @type {Node[]} */
  const linked = nodes.map((node) => ({ ...node, children: [] }));
  linked.forEach(({ parent }, index) => linked[parent]?.children.push(index));
  return { id: randomID(), variant, chess960, tags, result, nodes: linked };
}

/**
 * A game with no moves yet.
 * @param {Step} start
 * @param {Position} position  with a FEN unless it is the variant's usual start
 */
export function emptyTree(start, { variant = "", chess960 = false, fen }) {
  const tags = variant || chess960 ? [{ name: "Variant", value: variant || "Chess960" }] : [];
  if (fen && start.fen !== chessStart.fen) tags.push({ name: "SetUp", value: "1" }, { name: "FEN", value: start.fen });
  return treeOf({ variant, chess960, tags, result: "*", nodes: [{ ...start, parent: -1 }] });
}

/**
 * A tag's value, or "" if it is missing or unknown.
 * @param {GameTree} tree
 * @param {string} name
 */
export const tagOf = ({ tags }, name) => known(tags.find((tag) => tag.name.toLowerCase() === name.toLowerCase())?.value ?? "");

/** @param {string} value  of a tag, in which question marks stand for what is unknown */
export const known = (value) => (/^[?.]*$/.test(value) ? "" : value.replace(/(\.\?\?)+$/, ""));

/**
 * The nodes after the start, up to and including this one.
 * @param {GameTree} tree
 * @param {number} index
 */
export function pathTo({ nodes }, index) {
  const path = [];
  for (let at = index; at > 0; at = nodes[at].parent) path.push(at);
  return path.reverse();
}

/**
 * A node, and the first children that follow it.
 * @param {GameTree} tree
 * @param {number} index
 */
export function lineFrom({ nodes }, index) {
  const line = [];
  for (let at = index; at !== undefined; at = nodes[at].children[0]) line.push(at);
  return line;
}

/**
 * A node's position with the history that can still matter: in chess, the moves since a capture, pawn move or null move.
 * @param {GameTree} tree
 * @param {number} index
 * @returns {Position & {moves: string[]}}
 */
export function positionAt({ variant, chess960, nodes }, index) {
  const moves = [];
  let node = nodes[index];
  for (; node.move && node.move !== nullMove && node.fen.split(" ")[4] !== "0"; node = nodes[node.parent]) moves.push(node.move);
  return { variant, chess960, fen: node.fen, moves: moves.reverse() };
}

/**
 * Whether the game before a node can change its scores, because a position in it would be a draw if it came again.
 * @param {GameTree} tree
 * @param {number} index
 */
export function hasRepetitions(tree, index) {
  const { variant, moves } = positionAt(tree, index);
  if (variant) return moves.length > 0; // in large shogi the first repetition is a draw
  const boards = new Set();
  for (let node = tree.nodes[index], left = moves.length; left >= 0; node = tree.nodes[node.parent], left--) {
    boards.add(node.fen.split(" ", 4).join(" "));
  }
  return boards.size <= moves.length;
}

/**
 * The node that moves lead to, if the tree has them all.
 * @param {GameTree} tree
 * @param {number} from
 * @param {(string | undefined)[]} moves  in coordinates
 * @returns {number | undefined}
 */
export function follow({ nodes }, from, moves) {
  /** @type {number | undefined} */
  let at = from;
  for (const move of moves) at = at === undefined ? at : nodes[at].children.find((child) => nodes[child].move === move);
  return at;
}

/**
 * Adds those of the steps that the tree lacks, and returns the last one's node.
 * @param {GameTree} tree
 * @param {number} from
 * @param {Step[]} steps
 */
export function addSteps(tree, from, steps) {
  return steps.reduce((parent, step) => {
    const existing = follow(tree, parent, [step.move]);
    if (existing !== undefined) return existing;
    // A shogi position does not carry its move number, so numbers are counted here.
    const move_number = tree.nodes[parent].move_number + (step.white_to_move ? 1 : 0);
    tree.nodes[parent].children.push(tree.nodes.length);
    return tree.nodes.push({ ...step, move_number, parent, children: [] }) - 1;
  }, from);
}

/**
 * Makes the line to a node the main line.
 * @param {GameTree} tree
 * @param {number} index
 */
export function promote(tree, index) {
  for (const at of pathTo(tree, index)) {
    const parent = tree.nodes[tree.nodes[at].parent];
    parent.children = [at, ...parent.children.filter((child) => child !== at)];
  }
}

/**
 * Takes a move out of the game, with all that follows it. The other nodes keep their indices.
 * @param {GameTree} tree
 * @param {number} index
 */
export function cut({ nodes }, index) {
  const parent = nodes[nodes[index].parent];
  parent.children = parent.children.filter((child) => child !== index);
}

/**
 * The score of a position that ends the game, or "".
 * @param {Step} step
 */
export function resultAt({ outcome, white_to_move }) {
  if (outcome === "checkmate") return white_to_move ? "0-1" : "1-0";
  return outcome ? "1/2-1/2" : "";
}

/**
 * The result as it was read. A game with none gets that of its main line's end.
 * @param {GameTree} tree
 */
export const resultOf = (tree) => (tree.result !== "*" && tree.result) || resultAt(tree.nodes[lineFrom(tree, 0).at(-1) ?? 0]) || "*";

/**
 * The first node of the game that has a position.
 * @param {GameTree} tree
 * @param {string} fen
 */
export function findNode({ nodes }, fen) {
  const reached = [0];
  for (const at of reached) reached.push(...nodes[at].children);
  return reached.find((at) => nodes[at].fen === fen);
}

/**
 * The moves to a node from the latest earlier one that has a position, if there is one and no null move follows it.
 * @param {GameTree} tree
 * @param {number} index
 * @param {string} fen  whose move counters do not count
 */
export function movesSince({ nodes }, index, fen) {
  const board = (/** @type {string} */ text) => text.split(" ", 4).join();
  const moves = [];
  let node = nodes[index];
  for (; board(node.fen) !== board(fen); node = nodes[node.parent]) {
    if (!node.move || node.move === nullMove) return undefined;
    moves.push(node.move);
  }
  return moves.reverse();
}
