// Draws a board of any size, with its pieces and arrows.

/** @import { Piece, Placement } from "./placement.js" */
import { byId, find, html, svg } from "./dom.js";
import { coordinates, pathOf, squareName } from "./placement.js";

/** @typedef {{move: string, kind: "best" | "other" | "mistake"}} Arrow */

/** @type {Record<string, string>} */
const chessNames = { P: "pawn", N: "knight", B: "bishop", R: "rook", Q: "queen", K: "king" };

export class Board {
  element = byId("board");
  /** @type {Map<string, HTMLElement>} */
  squares = new Map();
  files = 0;
  ranks = 0;
  flipped = false;
  #arrows = find("arrows", SVGSVGElement);

  /**
   * @param {Placement} placement
   * @param {{flipped: boolean, moved: string, names?: Record<string, string>}} view
   */
  show({ files, ranks, pieces }, { flipped, moved, names = chessNames }) {
    if (files !== this.files || ranks !== this.ranks || flipped !== this.flipped) {
      Object.assign(this, { files, ranks, flipped });
      this.#layOut();
    }
    const path = pathOf(moved);
    for (const [name, square] of this.squares) {
      const piece = pieces.get(name);
      const description = piece ? `${piece.white ? "white" : "black"} ${names[piece.code] ?? piece.code}` : "";
      const label = `${name} ${description}${piece?.tile ? `, ${piece.code}` : ""}`.trim();
      square.classList.toggle("moved", path.includes(name));
      if (square.getAttribute("aria-label") === label) continue;
      square.setAttribute("aria-label", label);
      square.title = piece?.tile ? label : "";
      square.querySelector(".piece")?.remove();
      if (piece) square.append(drawPiece(piece, piece.white === flipped));
    }
  }

  /** @param {Arrow[]} arrows  the first is drawn on top */
  showArrows(arrows) {
    const scale = Math.max(1, this.files / 12); // thicker on a large board
    this.#arrows.replaceChildren(...arrows.toReversed().map(({ move, kind }) => {
      const points = pathOf(move).map((square) => this.centreOf(square));
      const width = scale * (kind === "other" ? 0.12 : 0.17);
      return svg("g", { class: kind }, ...points.slice(1).flatMap((to, i) => drawArrow(points[i], to, width)));
    }));
  }

  /**
   * Where a square's middle is on the screen, in squares from the top left.
   * @param {string} square
   */
  centreOf(square) {
    const { file, rank } = coordinates(square);
    return this.flipped ? { x: this.files - file - 0.5, y: rank + 0.5 } : { x: file + 0.5, y: this.ranks - rank - 0.5 };
  }

  /**
   * The inverse of centreOf. A point off the board gives a name that no square has.
   * @param {number} x
   * @param {number} y
   */
  squareAt(x, y) {
    const [column, row] = [Math.floor(x), Math.floor(y)];
    return this.flipped ? squareName(this.files - 1 - column, row) : squareName(column, this.ranks - 1 - row);
  }

  #layOut() {
    const table = byId("table");
    table.style.setProperty("--files", String(this.files));
    table.style.setProperty("--ranks", String(this.ranks));
    table.classList.toggle("flipped", this.flipped);
    this.#arrows.setAttribute("viewBox", `0 0 ${this.files} ${this.ranks}`);
    this.squares.clear();
    this.element.replaceChildren(...Array.from({ length: this.ranks }, (_, y) => {
      const row = html("div", "", ...Array.from({ length: this.files }, (_, x) => this.#makeSquare(x, y)));
      row.setAttribute("role", "row");
      return row;
    }));
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #makeSquare(x, y) {
    const name = this.squareAt(x, y);
    const { file, rank } = coordinates(name);
    const square = html("div", (file + rank) % 2 ? "square" : "square dark");
    square.setAttribute("role", "gridcell");
    square.dataset.square = name;
    square.tabIndex = x === 0 && y === this.ranks - 1 ? 0 : -1;
    if (x === 0) square.append(edgeLabel("rank", name.slice(1)));
    if (y === this.ranks - 1) square.append(edgeLabel("file", name[0]));
    this.squares.set(name, square);
    return square;
  }
}

/**
 * A rank's number or a file's letter. The style sheet draws it, so that it is no part of the square's text.
 * @param {"rank" | "file"} kind
 * @param {string} text
 */
function edgeLabel(kind, text) {
  const label = html("span", kind);
  label.dataset.text = text;
  return label;
}

/**
 * @param {Piece} piece
 * @param {boolean} fromTop  whether its side sits at the top of the screen
 */
function drawPiece({ code, white, tile }, fromTop) {
  const drawing = svg("svg", { class: `piece ${white ? "white" : "black"}`, viewBox: "0 0 100 100", "aria-hidden": "true" });
  if (!tile) {
    drawing.append(svg("use", { href: `pieces.svg#${code.toLowerCase()}` }));
    return drawing;
  }
  const letters = code.replace("+", "");
  drawing.classList.add("tile");
  drawing.classList.toggle("promoted", letters !== code);
  const fit = letters.length > 2 ? { textLength: 70, lengthAdjust: "spacingAndGlyphs" } : undefined;
  drawing.append(
    svg("use", { href: "pieces.svg#tile", transform: `rotate(${fromTop ? 180 : 0} 50 50)` }),
    svg("text", { x: 50, y: fromTop ? 43 : 57, "font-size": letters.length > 1 ? 40 : 48, ...fit }, letters),
  );
  return drawing;
}

/**
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {number} width
 */
function drawArrow(from, to, width) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  if (length === 0) return [];
  const transform = `translate(${from.x} ${from.y}) rotate(${Math.atan2(to.y - from.y, to.x - from.x) * 180 / Math.PI})`;
  const [neck, wing] = [length - 2.4 * width, 1.55 * width];
  return [
    svg("line", { transform, x1: Math.min(0.22, neck), x2: neck, "stroke-width": width }),
    svg("polygon", { transform, points: `${neck},${-wing} ${length},0 ${neck},${wing}` }),
  ];
}
