// The best lines, each with its trap if it sets one.

/** @import { Game } from "./game.js" */
/** @import { Line } from "./protocol.js" */
import { byId, html, resize, setText } from "./dom.js";
import { forWhite } from "./format.js";
import { MoveList } from "./movelist.js";

/** @typedef {(line: Line, choice: {slot: number, trap: boolean, played: number}) => void} Choose */

export class Lines {
  /** @type {LineView[]} */
  #views = [];
  #choose;

  /** @param {Choose} choose */
  constructor(choose) {
    this.#choose = choose;
  }

  /**
   * A line that is being stepped through keeps its moves and its place, whatever the search finds meanwhile.
   * @param {Line[]} found
   * @param {Game} game
   */
  show(found, game) {
    const held = game.preview;
    const lines = held ? found.filter(({ move }) => move !== held.line.move).toSpliced(held.slot, 0, held.line) : found;
    resize(this.#views, lines.length, byId("lines"), (slot) => new LineView(this.#choose, slot));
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

  /**
   * @param {Choose} choose
   * @param {number} slot
   */
  constructor(choose, slot) {
    const list = (/** @type {boolean} */ trap) =>
      new MoveList(html("div", "moves"), (played) => this.#line && choose(this.#line, { slot, trap, played }));
    this.#moves = list(false);
    this.#trapMoves = list(true);
    this.#trap = html("div", "trap", this.#story, this.#trapMoves.element);
    this.element = html("li", "", this.#score, this.#moves.element, this.#values, this.#trap);
  }

  /**
   * @param {Line} line
   * @param {Game} game
   */
  show(line, game) {
    this.#line = line;
    const { node: root, preview } = game;
    const held = preview?.line === line ? preview : undefined;
    this.element.classList.toggle("held", held !== undefined);
    const { e0, e1, trap } = line;
    const score = forWhite(line.score, root.white_to_move);
    setText(this.#score, score.text);
    this.#score.classList.toggle("black", score.centipawns < 0);
    this.#moves.show(root, line.san, { played: held && !held.trap ? held.played : 0 });

    this.#values.hidden = !e0;
    if (e0 && e1) {
      const [best, hoped] = [e0, e1].map((value) => forWhite(value, root.white_to_move).text);
      setText(this.#values, `${best} with best play, ${hoped} after one mistake`);
    }
    this.#trap.hidden = !trap;
    if (trap) {
      const [reply, refutation] = trap.san.slice(trap.mistake);
      setText(this.#story, `Trap: ${reply} is tempting${refutation ? `, and ${refutation} refutes it` : ""}.`);
      this.#trapMoves.show(root, trap.san, { played: held?.trap ? held.played : 0, mistake: trap.mistake });
    }
  }
}
