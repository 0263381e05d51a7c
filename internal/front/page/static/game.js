// The game on the board, the place in it, and its undo history. Only adding moves needs the coordinator.

/** @import { GameTree } from "./gametree.js" */
/** @import { Line, Step } from "./protocol.js" */
import { replay } from "./api.js";
import { addSteps, chessStart, cut, emptyTree, follow, hasRepetitions, lineFrom, positionAt, promote } from "./gametree.js";

/** @typedef {{tree: GameTree, at: number}} Place  a game, and the index of a node in it */
/**
 * @typedef {object} Preview  an engine line that is being stepped through, while the search goes on at its root
 * @property {Line} line  as it was when the user chose it
 * @property {number} slot  its place in the list of lines
 * @property {boolean} trap  whether it is the line's trap that is stepped through
 * @property {string[]} moves
 * @property {number} played  how many of the moves are on the board
 * @property {Step[]} steps  the position after each move; empty until the coordinator has answered
 */

const undoLimit = 200;

export class Game {
  /** An edit replaces the tree by a changed copy, so that earlier ones can be kept for undo. */
  tree = emptyTree(chessStart, {});
  at = 0;
  /** @type {Preview | undefined} */
  preview;
  /** @type {Place[]} */
  undoable = [];
  /** @type {Place[]} */
  redoable = [];
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
  }

  /** The node that is analysed. */
  get node() { return this.tree.nodes[this.at]; }

  /** @returns {Step} what the board shows */
  get shown() { return this.preview?.steps[this.preview.played - 1] ?? this.node; }

  /** The analysed position, with its history. */
  get position() { return positionAt(this.tree, this.at); }

  get repetitions() { return hasRepetitions(this.tree, this.at); }

  /** @returns {Place} */
  get place() { return { tree: this.tree, at: this.at }; }

  /** @param {Place} place  another game, or an edit of this one */
  replace(place) {
    this.undoable = [...this.undoable.slice(1 - undoLimit), this.place];
    this.redoable = [];
    this.#show(place);
  }

  /**
   * Starts from stored games, the latest last.
   * @param {Place[]} places
   */
  restore(places) {
    this.undoable = places.slice(0, -1);
    this.#show(places.at(-1) ?? this.place);
  }

  undo() { this.#travel(this.undoable, this.redoable); }

  redo() { this.#travel(this.redoable, this.undoable); }

  /** @param {number} at  a node's index; it ends a preview */
  goTo(at) { this.#show({ tree: this.tree, at }); }

  /** @param {number} plies  along the preview if there is one, otherwise along the game */
  step(plies) {
    const { preview, tree, at } = this;
    if (preview && preview.played + plies > 0) {
      preview.played = Math.min(preview.moves.length, preview.played + plies);
      this.#changed();
    } else if (preview) {
      this.goTo(at);
    } else if (plies > 0) {
      this.goTo(lineFrom(tree, at).slice(0, plies + 1).at(-1) ?? at);
    } else {
      this.goTo(plies === -1 ? Math.max(0, this.node.parent) : 0);
    }
  }

  /** @param {1 | -1} direction  to the next or the previous alternative to the last move */
  switchVariation(direction) {
    const siblings = this.tree.nodes[this.node.parent]?.children ?? [];
    if (!this.preview) this.goTo(siblings[siblings.indexOf(this.at) + direction] ?? this.at);
  }

  /**
   * Plays moves from the shown position. Where they leave the game, they become a variation.
   * @param {string[]} moves
   */
  async play(moves) {
    const { tree, at, preview, position } = this;
    const previewed = preview?.moves.slice(0, preview.played) ?? [];
    let steps = preview?.steps.slice(0, preview.played) ?? [];
    const existing = follow(tree, at, [...previewed, ...moves]);
    if (existing !== undefined) return this.goTo(existing);
    if (steps.length < previewed.length + moves.length) {
      const { positions } = await replay({ ...position, moves: [...position.moves, ...previewed, ...moves] });
      steps = positions.slice(position.moves.length + 1);
    }
    if (this.tree.id !== tree.id || this.tree.nodes[at]?.fen !== tree.nodes[at].fen) return; // the user has moved on to another game
    const typed = follow(this.tree, at, steps.map((step) => step.move));
    if (typed !== undefined) return this.goTo(typed);
    this.#edit((copy) => {
      const end = addSteps(copy, at, steps);
      return this.at === at ? end : this.at;
    });
  }

  /**
   * Starts stepping through an engine line, or jumps within it.
   * @param {Line} line
   * @param {{slot: number, trap: boolean, played: number}} choice
   */
  async showLine(line, { slot, trap, played }) {
    const { position } = this;
    const moves = (trap && line.trap?.pv) || line.pv;
    const steps = this.preview?.moves === moves ? this.preview.steps : [];
    /** @type {Preview} */
    const preview = this.preview = { line, slot, trap, played, moves, steps };
    this.#changed();
    if (steps.length > 0) return;
    try {
      preview.steps = (await replay({ ...position, moves: [...position.moves, ...moves] })).positions.slice(position.moves.length + 1);
    } finally {
      if (this.preview === preview && preview.steps.length === 0) this.preview = undefined;
      this.#changed();
    }
  }

  promote() {
    this.#edit((copy) => {
      promote(copy, this.at);
      return this.at;
    });
  }

  /** Deletes the last move and all that follows it. */
  cut() {
    if (this.at === 0) return;
    this.#edit((copy) => {
      cut(copy, this.at);
      return this.node.parent;
    });
  }

  /** @param {string[]} comments  on the last move, or at the start on the game */
  setComments(comments) {
    this.#edit((copy) => {
      copy.nodes[this.at].comments = comments;
      return this.at;
    });
  }

  /** @param {(copy: GameTree) => number} change  returns the node to go to */
  #edit(change) {
    const tree = structuredClone(this.tree);
    this.replace({ tree, at: change(tree) });
  }

  /**
   * @param {Place[]} from
   * @param {Place[]} to
   */
  #travel(from, to) {
    const place = from.pop();
    if (!place) return;
    to.push(this.place);
    this.#show(place);
  }

  /** @param {Place} place */
  #show({ tree, at }) {
    Object.assign(this, { tree, at, preview: undefined });
    this.#changed();
  }
}
