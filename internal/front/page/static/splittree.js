// The live split tree: the spine that the coordinator walks, and who searches what below it.

/** @import { SplitNode, SplitTree } from "./protocol.js" */
import { byId, html, setText } from "./dom.js";
import { paint } from "./workers.js";

/** @typedef {Omit<Partial<SplitNode>, "san"> & {children: Map<string, Branch>}} Branch */

/** A longer run of moves without a fork shows only its ends. */
const longestRun = 5;

/**
 * @param {SplitTree | undefined} tree
 * @param {string} owner  goes before the depth
 */
export function showSplitTree(tree, owner) {
  const nodes = tree?.nodes ?? [];
  setText(byId("iteration"), tree && nodes.length > 0 ? `${owner}depth ${tree.depth}` : "");
  byId("split-tree").replaceChildren(...(nodes.length > 0 ? [draw(["Root"], grow(nodes), true)] : []));
}

/** @param {SplitNode[]} nodes */
function grow(nodes) {
  /** @type {Branch} */
  const root = { children: new Map() };
  for (const { san, workers = [], ...facts } of nodes) {
    let branch = root;
    for (const move of san ?? []) {
      const child = branch.children.get(move) ?? { children: new Map() };
      branch.children.set(move, child);
      branch = child;
    }
    Object.assign(branch, facts, { workers: [...branch.workers ?? [], ...workers] });
  }
  return root;
}

/**
 * @param {string[]} run  the moves since the last fork
 * @param {Branch} branch
 * @param {boolean} isRoot
 * @returns {HTMLElement}
 */
function draw(run, branch, isRoot) {
  const { children, depth, moves, solved = 0, workers = [] } = branch;
  if (!isRoot && children.size === 1 && workers.length === 0) {
    const [[move, child]] = children;
    return draw([...run, move], child, false);
  }
  const label = run.length > longestRun ? [...run.slice(0, 2), "…", ...run.slice(-2)] : run;
  const facts = [depth !== undefined && !isRoot && `depth ${depth}`, moves && `${solved} of ${moves} done`].filter(Boolean).join(" · ");
  const node = html("div", moves || isRoot ? "node spine" : "node", html("span", "", label.join(" ")), html("span", "quiet", facts),
    ...workers.map((name, index) => {
      const chip = paint(html("span", index === 0 ? "chip" : "chip helper", name), name);
      chip.title = `${name} ${index === 0 ? "searches" : "helps with"} this`;
      return chip;
    }));
  return html("li", "", node, html("ul", "", ...[...children].map(([move, child]) => draw([move], child, false))));
}
