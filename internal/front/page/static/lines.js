// The best lines, each with its trap if it sets one.

/** @import { Game } from "./game.js" */
/** @import { Line } from "./protocol.js" */
import { byId, html, resize, setText } from "./dom.js";
import { forWhite } from "./format.js";
import { MoveList } from "./movelist.js";

/** @typedef {(moves: string[], played: number, mistake: number) => void} Choose */

export class Lines {
  /** @type {LineView[]} */
  #views = [];
  #choose;

  /** @param {Choose} choose */
  constructor(choose) {
    this.#choose = choose;
  }

  /**
   * @param {Line[]} lines
   * @param {Game} game
   */
  show(lines, game) {
    resize(this.#views, lines.length, byId("lines"), () => new LineView(this.#choose));
    lines.forEach((line, index) => this.#views[index].show(line, game));
  }
}

class LineView {
  /** @type {Line | undefined} */
  #line;
  #score = html("span", "score");
  #values = html("div", "quiet");
  #story = html("div", "quiet");
  #moves;
  #trapMoves;
  #trap;

  /** @param {Choose} choose */
  constructor(choose) {
    this.#moves = new MoveList(html("div", "moves"), (played) => this.#line && choose(this.#line.pv, played, -1));
    this.#trapMoves = new MoveList(html("div", "moves"), (played) => {
      const trap = this.#line?.trap;
      if (trap) choose(trap.pv, played, trap.mistake);
    });
    this.#trap = html("div", "trap", this.#story, this.#trapMoves.element);
    this.element = html("li", "", this.#score, this.#moves.element, this.#values, this.#trap);
  }

  /**
   * @param {Line} line
   * @param {Game} game
   */
  show(line, game) {
    this.#line = line;
    const { root } = game;
    const { e0, e1, trap } = line;
    const score = forWhite(line.score, root.white_to_move);
    setText(this.#score, score.text);
    this.#score.classList.toggle("black", score.centipawns < 0);
    this.#moves.show(root, line.san, { played: playedOf(line.pv, -1, game) });

    this.#values.hidden = !e0;
    if (e0 && e1) {
      const [best, hoped] = [e0, e1].map((value) => forWhite(value, root.white_to_move).text);
      setText(this.#values, `${best} with best play, ${hoped} after one mistake`);
    }
    this.#trap.hidden = !trap;
    if (trap) {
      const [reply, refutation] = trap.san.slice(trap.mistake);
      setText(this.#story, `Trap: ${reply} is tempting${refutation ? `, and ${refutation} refutes it` : ""}.`);
      this.#trapMoves.show(root, trap.san, { played: playedOf(trap.pv, trap.mistake, game), mistake: trap.mistake });
    }
  }
}

/**
 * How far the board has gone along a line: nowhere, once the search has changed its mind.
 * @param {string[]} moves
 * @param {number} mistake
 * @param {Game} game
 */
function playedOf(moves, mistake, { preview }) {
  if (preview?.mistake !== mistake) return 0;
  return preview.steps.slice(1, preview.played + 1).every((step, index) => step.move === moves[index]) ? preview.played : 0;
}
