// The game on the board, and the place in it. The coordinator knows the rules.

/** @import { Move, Position, Replay, Step } from "./protocol.js" */
import { replay } from "./api.js";

export class Game {
  variant = "";
  chess960 = false;
  /** @type {Step[]} */
  steps = [];
  /** The index of the step that is analysed. */
  at = 0;
  /**
   * A line from there that is being stepped through, while the analysis goes on.
   * @type {{steps: Step[], played: number, mistake: number} | undefined}
   */
  preview;
  /**
   * The moves and the outcome are those of the position that is shown.
   * @type {Move[]}
   */
  legal = [];
  outcome = "";

  get root() { return this.steps[this.at]; }

  get shown() { return this.preview?.steps[this.preview.played] ?? this.root; }

  /** @returns {Position} the root, with its history */
  get position() {
    const moves = this.steps.slice(1, this.at + 1).map((step) => step.move ?? "");
    return { variant: this.variant, chess960: this.chess960, fen: this.steps[0].fen, moves };
  }

  /** @param {Position & {pgn?: string}} source */
  async load(source) {
    const answer = await replay(source);
    this.variant = source.variant ?? "";
    this.chess960 = answer.chess960 ?? false;
    this.#settle(answer.positions, answer);
  }

  /**
   * Plays moves from the shown position. The rest of the game is kept only if they follow it.
   * @param {string[]} moves
   */
  async play(moves) {
    const answer = await this.#replay(this.shown, moves);
    const previewed = this.preview?.steps.slice(1, this.preview.played + 1) ?? [];
    const earlier = this.steps;
    this.#settle([...earlier.slice(0, this.at + 1), ...previewed, ...answer.positions.slice(1)], answer);
    if (this.steps.every((step, index) => step.fen === earlier[index]?.fen)) this.steps = earlier;
  }

  /** @param {number} index  of a step of the game; it ends a preview */
  async goTo(index) {
    const at = Math.max(0, Math.min(this.steps.length - 1, index));
    this.#learn(await this.#replay(this.steps[at], []));
    this.at = at;
    this.preview = undefined;
  }

  /**
   * Shows a line from the root, with so many of its moves played.
   * @param {string[]} moves
   * @param {number} played
   * @param {number} mistake  the index of a trap's tempting reply, or -1
   */
  async showLine(moves, played, mistake) {
    const { positions } = await this.#replay(this.root, moves);
    this.#learn(await this.#replay(positions[played], []));
    this.preview = { steps: positions, played, mistake };
  }

  /** @param {number} plies  along the preview if there is one, and else along the game */
  async step(plies) {
    const preview = this.preview;
    if (!preview) return this.goTo(this.at + plies);
    const played = Math.min(preview.steps.length - 1, preview.played + plies);
    if (played <= 0) return this.goTo(this.at);
    this.#learn(await this.#replay(preview.steps[played], []));
    preview.played = played;
  }

  /**
   * @param {Step} from
   * @param {string[]} moves
   */
  #replay(from, moves) {
    return replay({ variant: this.variant, chess960: this.chess960, fen: from.fen, moves });
  }

  /**
   * @param {Step[]} steps
   * @param {Replay} answer  about the last of them
   */
  #settle(steps, answer) {
    this.steps = steps;
    this.at = steps.length - 1;
    this.preview = undefined;
    this.#learn(answer);
  }

  /** @param {Replay} answer */
  #learn({ legal, outcome }) {
    this.legal = legal ?? [];
    this.outcome = outcome ?? "";
  }
}
