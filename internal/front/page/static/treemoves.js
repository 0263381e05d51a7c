// The moves that an analysis tree has at one position, with their scores and sizes.

/** @import { Step, TreeMove, TreePosition } from "./protocol.js" */
import { byId, html, resize, setText } from "./dom.js";
import { count, forWhite, moveNumber, numbered } from "./format.js";

export class TreeMoves {
  #list = byId("tree-moves");
  /** @type {MoveView[]} */
  #views = [];
  #play;

  /** @param {(move: string) => void} play */
  constructor(play) {
    this.#play = play;
  }

  /** @param {string} reason  is shown in place of the moves */
  clear(reason) {
    resize(this.#views, 0, this.#list, () => new MoveView());
    this.#list.dataset.empty = reason;
    setText(byId("tree-size"), "");
  }

  /**
   * @param {TreePosition} position
   * @param {Step} step  the same position in the game, which has the move number
   */
  show({ moves, positions, at_least }, step) {
    this.#list.dataset.empty = step.outcome ? "The game is over." : "The tree has not reached this position.";
    setText(byId("tree-size"), `${at_least ? "at least " : ""}${count(positions)} at or below`);
    resize(this.#views, moves.length, this.#list, () => new MoveView());
    moves.forEach((move, index) => this.#views[index].show(move, step, positions, () => this.#play(move.move)));
  }
}

class MoveView {
  #move = html("b");
  #score = html("span", "score");
  #size = html("span", "size");
  #line = html("span", "quiet");
  #bar = html("span", "bar");
  #button = html("button", "", this.#move, this.#score, this.#bar, this.#size, this.#line);
  element = html("li", "", this.#button);

  /**
   * @param {TreeMove} move
   * @param {Step} from
   * @param {number} total  the positions of all the moves
   * @param {() => void} play
   */
  show({ san, score, positions, pv_san }, from, total, play) {
    setText(this.#move, moveNumber(from) + san);
    setText(this.#score, score ? forWhite(score, from.white_to_move).text : "–");
    setText(this.#size, count(positions));
    setText(this.#line, numbered(from, pv_san ?? []));
    this.#bar.style.setProperty("--share", String(Math.min(1, positions / Math.max(1, total))));
    this.#button.onclick = play;
  }
}
