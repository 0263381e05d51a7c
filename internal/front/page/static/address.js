// The page's address as a link to the game and the place in it. All of it is in the fragment, which no server logs.
//
//   #pgn=1.+e4+e5+(+1...+c5+)+*&ply=2&branches=2.1
//
// "ply" counts the moves played. In "branches", "2.1" says that the second of them is the main move's first alternative.

/** @import { Place } from "./game.js" */
/** @import { GameTree } from "./gametree.js" */
import { pathTo } from "./gametree.js";
import { compactPGN } from "./pgn.js";

/** @param {Place} place */
export function fragmentOf({ tree, at }) {
  const path = pathTo(tree, at);
  const branches = path.map((node, ply) => `${ply + 1}.${tree.nodes[tree.nodes[node].parent].children.indexOf(node)}`)
    .filter((branch) => !branch.endsWith(".0"));
  const fields = new URLSearchParams({ pgn: compactPGN(tree), ply: String(path.length) });
  if (branches.length > 0) fields.set("branches", branches.join("-"));
  return `#${fields}`;
}

/**
 * The node that a link names, or the nearest one that the game has. With no "ply", it is the main line's end.
 * @param {GameTree} tree
 * @param {URLSearchParams} fields
 */
export function nodeOf({ nodes }, fields) {
  const branches = new Map(fields.get("branches")?.split("-").map((branch) => /** @type {[string, string]} */ (branch.split("."))));
  const plies = Number(fields.get("ply") ?? Infinity);
  let at = 0;
  for (let ply = 1; ply <= plies; ply++) {
    const next = nodes[at].children[Number(branches.get(String(ply)) ?? 0)];
    if (next === undefined) break;
    at = next;
  }
  return at;
}
