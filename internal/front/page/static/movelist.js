// A run of numbered moves, each a button. Tab stops at only one of them.

/** @import { Step } from "./protocol.js" */
import { html, resize, reveal, setText } from "./dom.js";
import { numberInLine } from "./format.js";

export class MoveList {
  /** @type {{element: HTMLElement, number: HTMLElement, move: HTMLElement}[]} */
  #views = [];
  #played = 0;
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
      setText(number, numberInLine(from, index));
      setText(move, san[index] + (index === mistake ? "?" : ""));
      button.className = index === mistake ? "tempting" : "";
      button.tabIndex = index === Math.max(0, played - 1) ? 0 : -1;
      const current = String(index === played - 1);
      if (button.getAttribute("aria-current") === current) return;
      button.setAttribute("aria-current", current);
      if (index === played - 1) reveal(button, this.element);
    });
    if (played === 0 && this.#played > 0) this.element.scrollTo(0, 0); // the user has left the line
    this.#played = played;
  }

  /** @param {number} index */
  #make(index) {
    const [number, move] = [html("span", "number"), html("span")];
    const button = html("button", "", number, move);
    button.onclick = () => this.#choose(index + 1);
    return { element: button, number, move };
  }
}
