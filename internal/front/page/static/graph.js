// An annotated game's score by move, from White's side, and each player's count of errors.

/** @import { Game } from "./game.js" */
/** @import { GameTree } from "./gametree.js" */
import { byId, find, html, setText, svg } from "./dom.js";
import { moveNumber, whiteShare } from "./format.js";
import { lineFrom, pathTo, tagOf } from "./gametree.js";
import { errorOf, errors, evalOf, glyphsOf } from "./marks.js";

const [width, height, margin] = [400, 80, 5];

export class Graph {
  #game;
  #drawing = find("graph", SVGSVGElement);
  #cursor = svg("line", { class: "cursor", y1: 0, y2: height });
  /** @type {GameTree | undefined} */
  #drawn;
  /** @type {number[]} the main line's nodes */
  #line = [];

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#drawing.onclick = ({ clientX }) => {
      const box = this.#drawing.getBoundingClientRect();
      const share = ((clientX - box.x) / box.width * width - margin) / (width - 2 * margin);
      game.goTo(this.#line[Math.round(Math.max(0, Math.min(1, share)) * (this.#line.length - 1))]);
    };
  }

  show() {
    const { tree, at, node } = this.#game;
    if (tree !== this.#drawn) this.#draw(tree);
    this.#drawn = tree;
    const x = String(this.#x(pathTo(tree, at).filter((index, ply) => index === this.#line[ply + 1]).length));
    this.#cursor.setAttribute("x1", x);
    this.#cursor.setAttribute("x2", x);
    const score = evalOf(node);
    setText(byId("graph-score"), score ? `${score.text} ${errorOf(node)}`.trim() : "");
  }

  /** @param {number} ply */
  #x(ply) { return margin + (width - 2 * margin) * ply / Math.max(1, this.#line.length - 1); }

  /** @param {GameTree} tree */
  #draw(tree) {
    this.#line = lineFrom(tree, 0);
    const points = this.#line.flatMap((index, ply) => {
      const [node, score] = [tree.nodes[index], evalOf(tree.nodes[index])];
      return score ? [{ node, score, x: this.#x(ply), y: height - margin - (height - 2 * margin) * whiteShare(score.centipawns) }] : [];
    });
    byId("review").hidden = points.length < 2;
    if (points.length < 2) return;
    const outline = `0,${height} 0,${points[0].y} ${points.map(({ x, y }) => `${x},${y}`).join(" ")} ${width},${points.at(-1)?.y} ${width},${height}`;
    const dots = points.filter(({ node }) => errorOf(node)).map(({ node, score, x, y }) => svg("circle", { class: errorOf(node), cx: x, cy: y, r: 3.5 },
      svg("title", {}, `${moveNumber(tree.nodes[node.parent])}${node.san}${glyphsOf(node)} ${score.text}`)));
    this.#drawing.replaceChildren(svg("polygon", { points: outline }), svg("line", { x1: 0, x2: width, y1: height / 2, y2: height / 2 }), this.#cursor, ...dots);
    byId("errors").replaceChildren(this.#tally(tree, "White"), this.#tally(tree, "Black"));
  }

  /**
   * @param {GameTree} tree
   * @param {"White" | "Black"} side
   */
  #tally(tree, side) {
    const marks = this.#line.slice(1).map((index) => tree.nodes[index]).filter((node) => node.white_to_move === (side === "Black")).map(errorOf);
    const counts = errors.toReversed().map(({ name, plural }) => {
      const count = marks.filter((mark) => mark === name).length;
      return `${count} ${count === 1 ? name : plural}`;
    });
    const accuracy = tagOf(tree, `${side}Accuracy`);
    return html("li", "", html("b", "", side), ` ${counts.join(", ")}${accuracy && ` · ${accuracy}%`}`);
  }
}
