// Writes a game as PGN. That happens here, so that the game can be saved while the coordinator is away.

/** @import { GameTree } from "./gametree.js" */
/** @import { Tag } from "./protocol.js" */
import { resultOf } from "./gametree.js";

const lineWidth = 79;

/** The Seven Tag Roster, with its values for "unknown". */
const roster = { Event: "?", Site: "?", Date: "????.??.??", Round: "?", White: "?", Black: "?", Result: "*" };

/**
 * The game in the standard's export format.
 * @param {GameTree} tree
 */
export function exportPGN(tree) {
  const result = resultOf(tree);
  const values = new Map([...Object.entries(roster), ...tree.tags.map(({ name, value }) => /** @type {const} */ ([name, value]))]);
  if (result !== "*") values.set("Result", result); // otherwise the tag may name a forfeit
  const lines = [""];
  for (const word of [...movetext(tree), result]) {
    const line = lines.pop() ?? "";
    lines.push(...(line && line.length + word.length >= lineWidth ? [line, word] : [line ? `${line} ${word}` : word]));
  }
  return `${[...values].map(([name, value]) => tagPair({ name, value })).join("\n")}\n\n${lines.join("\n")}\n`;
}

/**
 * The game with no tags added and no line breaks, for a link.
 * @param {GameTree} tree
 */
export const compactPGN = (tree) => [...tree.tags.map(tagPair), ...movetext(tree), tree.result].join(" ");

/** @param {Tag} tag */
const tagPair = ({ name, value }) => `[${name} "${value.replace(/["\\]/g, "\\$&")}"]`;

/** @type {(comments?: string[]) => string[]} A } would end the comment, so its wide form stands in. */
const braced = (comments = []) => comments.map((comment) => `{ ${comment.replaceAll("}", "｝")} }`);

/**
 * Large shogi's moves go in coordinates: their notation for people has signs that mean something else in PGN.
 * @param {GameTree} tree
 */
function movetext({ nodes, variant }) {
  const words = braced(nodes[0].comments);

  /** @type {(index: number, numbered: boolean) => void} */
  const writeMove = (index, numbered) => {
    const { parent, move, san, nags = [], comments, comments_before } = nodes[index];
    const { white_to_move, move_number } = nodes[parent];
    const number = white_to_move ? `${move_number}. ` : numbered ? `${move_number}... ` : "";
    words.push(...braced(comments_before), number + (variant ? move : san), ...nags.map((nag) => `$${nag}`), ...braced(comments));
  };

  /** @type {(from: number, numbered: boolean) => void} */
  const writeAfter = (from, numbered) => {
    for (let at = from; nodes[at].children.length > 0; at = nodes[at].children[0]) {
      const [main, ...others] = nodes[at].children;
      writeMove(main, numbered || Boolean(nodes[at].comments?.length));
      for (const other of others) {
        words.push("(");
        writeMove(other, true);
        writeAfter(other, false);
        words.push(")");
      }
      numbered = others.length > 0;
    }
  };

  writeAfter(0, true);
  return words;
}
