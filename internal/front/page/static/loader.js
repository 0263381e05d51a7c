// Puts games on the board: new ones, pasted ones, and those of a file.

/** @import { Game } from "./game.js" */
/** @import { GameTree } from "./gametree.js" */
/** @import { Heading } from "./protocol.js" */
import * as api from "./api.js";
import { pick } from "./dialog.js";
import { byId, find } from "./dom.js";
import { onFile, readText } from "./files.js";
import { resultText } from "./format.js";
import { chessStart, emptyTree, known, lineFrom, tagOf } from "./gametree.js";
import { acceptGame, readFEN, readPosition } from "./read.js";
import { attempt, onClick } from "./shell.js";

export class Loader {
  #game;
  #queue = Promise.resolve();
  /** The last text that had several games, so that the user can pick another. */
  #collection = { pgn: "", headings: /** @type {Heading[]} */ ([]) };

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    const variant = find("variant", HTMLSelectElement);
    variant.onchange = () => {
      const name = variant.value;
      this.inTurn(() => this.#start(name).finally(() => { variant.value = game.tree.variant; }));
    };
    onClick({ reset: () => this.#start(game.tree.variant), games: () => this.#pickGame() });
    onFile(byId("open"), find("open-file", HTMLInputElement), (file) => attempt(() => this.openFile(file)));
    this.#connectPaste();
  }

  /**
   * Runs a change that needs the coordinator, after those before it, so that moves arrive in order.
   * @param {() => unknown} change
   */
  inTurn(change) {
    this.#queue = this.#queue.then(() => attempt(change));
  }

  /** @param {Blob} file */
  async openFile(file) {
    const text = await readText(file);
    if (text !== undefined) await this.#openPGN(text);
  }

  /** @param {GameTree} tree */
  #show(tree) {
    this.#game.replace({ tree, at: lineFrom(tree, 0).at(-1) ?? 0 });
  }

  /** @param {string} variant */
  async #start(variant) {
    const { tree } = this.#game;
    const atUsualStart = variant === tree.variant && !tagOf(tree, "FEN");
    if (atUsualStart && tree.nodes.length === 1 && tree.tags.length === (variant ? 1 : 0)) return; // a double click is undone in one step
    this.#show(variant ? await readPosition({ variant }) : emptyTree(chessStart, {}));
  }

  /** @param {string} pgn */
  async #openPGN(pgn) {
    const answer = await api.games(pgn, 1);
    if (answer.games.length === 1) return this.#show(acceptGame(answer));
    this.#collection = { pgn, headings: answer.games };
    byId("games").hidden = false;
    byId("games").textContent = `${answer.games.length} games`;
    await this.#pickGame();
  }

  async #pickGame() {
    const { pgn, headings } = this.#collection;
    const index = await pick("Choose a game", headings.map(({ white, black, event, date, result }, i) => ({
      label: `${i + 1}. ${known(white) || "White"} – ${known(black) || "Black"}`,
      detail: [resultText(result), known(event), known(date)].filter(Boolean).join(" · "),
    })));
    if (index !== undefined) this.#show(acceptGame(await api.games(pgn, index + 1)));
  }

  /**
   * Takes a FEN, a game, or moves from the shown position.
   * @param {string} text
   */
  async #load(text) {
    const { tree, at } = this.#game;
    const fen = text.replace(/^(position\s+)?fen:?\s+/i, "").replace(/^"(.*)"$/, "$1");
    if (/^[^\s[{;%]*\//.test(fen)) return this.#show(await readFEN(fen, tree.variant));
    const moves = text.replace(/(^|\s)\d+\s*[.…]+/g, " ").replace(/\s(1-0|0-1|1\/2-1\/2|\*)$/, "").trim().split(/\s+/);
    if (/^[[{;%]/.test(text)) return this.#openPGN(text);
    if (!/^1\s*\.(?!\.)/.test(text)) return this.#game.play(moves);
    // Text that starts with "1." is another game, unless it is a move or two at the start, or fits a position that was set up.
    if (at !== 0 || /[{(]/.test(text)) return this.#openPGN(text);
    if (tree.variant || tagOf(tree, "FEN")) return this.#game.play(moves).catch((error) => this.#openPGN(text).catch(() => Promise.reject(error)));
    return moves.length <= 2 ? this.#game.play(moves) : this.#openPGN(text);
  }

  #connectPaste() {
    const field = find("paste", HTMLTextAreaElement);
    const form = find("load", HTMLFormElement);
    form.onsubmit = (event) => {
      event.preventDefault();
      const text = field.value.trim();
      field.value = "";
      if (!text) return;
      this.inTurn(() => this.#load(text).catch((error) => {
        field.value ||= text; // for the user to correct
        throw error;
      }));
    };
    field.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey) return;
      event.preventDefault();
      form.requestSubmit();
    };
    addEventListener("paste", (event) => {
      const text = event.clipboardData?.getData("text").trim();
      const editing = event.target instanceof Element && event.target.closest("dialog, input:not([readonly]), textarea");
      if (!text || editing && (editing !== field || field.value.trim())) return;
      event.preventDefault();
      field.value = text;
      form.requestSubmit();
    });
  }
}
