// A run of numbered moves, each a button. Tab stops at only one of them.

/** @import { Step } from "./protocol.js" */
import { html, resize, setText } from "./dom.js";

export class MoveList {
  /** @type {{element: HTMLElement, number: HTMLElement, move: HTMLElement}[]} */
  #views = [];
  #choose;

  /**
   * @param {HTMLElement} element
   * @param {(plies: number) => void} choose  is told how many of the moves to play
   */
  constructor(element, choose) {
    this.element = element;
    this.#choose = choose;
  }

  /**
   * @param {Step} from
   * @param {string[]} san
   * @param {{played?: number, mistake?: number}} marks  played counts moves, and mistake is an index
   */
  show(from, san, { played = 0, mistake = -1 }) {
    resize(this.#views, san.length, this.element, (index) => this.#make(index));
    this.#views.forEach(({ element: button, number, move }, index) => {
      const ply = index + (from.white_to_move ? 0 : 1);
      const moveNumber = from.move_number + Math.floor(ply / 2);
      setText(number, ply % 2 === 0 ? `${moveNumber}. ` : index === 0 ? `${moveNumber}… ` : "");
      setText(move, san[index] + (index === mistake ? "?" : ""));
      button.className = index === mistake ? "mistake" : "";
      button.tabIndex = index === Math.max(0, played - 1) ? 0 : -1;
      const current = String(index === played - 1);
      if (button.getAttribute("aria-current") === current) return;
      button.setAttribute("aria-current", current);
      if (index === played - 1) this.#reveal(button);
    });
  }

  /** @param {number} index */
  #make(index) {
    const [number, move] = [html("span", "number"), html("span")];
    const button = html("button", "", number, move);
    button.onclick = () => this.#choose(index + 1);
    return { element: button, number, move };
  }

  /**
   * Scrolls the list alone: scrollIntoView would take a phone's screen away from the board.
   * @param {HTMLElement} button
   */
  #reveal(button) {
    const [list, box] = [this.element.getBoundingClientRect(), button.getBoundingClientRect()];
    this.element.scrollTop += Math.min(0, box.top - list.top) + Math.max(0, box.bottom - list.bottom);
  }
}
