// What a large board needs: zoom that follows the move, and the name of the piece under the pointer or finger.

/** @import { Board } from "./board.js" */
import { byId, setText } from "./dom.js";
import { pathOf, squareName } from "./placement.js";

export class Zoom {
  #board;
  #table = byId("table");
  #move = "";
  #seen = "";

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    byId("zoom").onclick = () => this.#set(!this.#table.classList.contains("zoomed"));
    for (const type of ["pointerover", "pointerdown", "focusin"]) {
      board.element.addEventListener(type, ({ target }) => this.#name(target instanceof Element ? target.closest(".square") : null));
    }
  }

  /**
   * @param {{variant: string, fen: string, move: string}} shown
   */
  show({ variant, fen, move }) {
    const seen = `${fen} ${this.#board.flipped}`;
    if (seen === this.#seen) return;
    [this.#seen, this.#move] = [seen, move];
    if (!variant) this.#set(false);
    this.#name(this.#destination());
    this.#follow();
  }

  /** @param {boolean} zoomed */
  #set(zoomed) {
    this.#table.classList.toggle("zoomed", zoomed);
    byId("zoom").setAttribute("aria-pressed", String(zoomed));
    this.#follow();
  }

  #destination() { return this.#board.squares.get(pathOf(this.#move).at(-1) ?? ""); }

  /** Centres the last move, or else the near side's back rank. */
  #follow() {
    const { squares, files, ranks, flipped } = this.#board;
    const square = this.#destination() ?? squares.get(squareName(Math.floor(files / 2), flipped ? ranks - 1 : 0));
    if (!square) return;
    const [view, box] = [this.#table.getBoundingClientRect(), square.getBoundingClientRect()];
    this.#table.scrollBy(box.x + box.width / 2 - view.x - view.width / 2, box.y + box.height / 2 - view.y - view.height / 2);
  }

  /** @param {Element | null | undefined} square */
  #name(square) {
    setText(byId("piece-name"), square?.querySelector(".piece") ? square.getAttribute("aria-label") ?? "" : "");
  }
}
