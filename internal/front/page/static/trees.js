// Analysis trees: browsing one along the board's game, and growing it from the board's position.

/** @import { Game } from "./game.js" */
/** @import { Loader } from "./loader.js" */
/** @import { TreeSummary } from "./protocol.js" */
import * as api from "./api.js";
import { keepFresh } from "./connection.js";
import { byId, find, setText } from "./dom.js";
import { download } from "./files.js";
import { count, duration } from "./format.js";
import { movesSince } from "./gametree.js";
import { readPosition, shogiName } from "./read.js";
import { onClick } from "./shell.js";
import { TreeMoves } from "./treemoves.js";

const panel = byId("trees");
/** Its last option, with no value, stands for a new tree. */
const menu = find("tree", HTMLSelectElement);
const newTree = menu.options[0];
const nameField = find("tree-name", HTMLInputElement);
const timeMenu = find("tree-time", HTMLSelectElement);
const sideMenu = find("tree-side", HTMLSelectElement);

export class Trees {
  #game;
  #moves;
  /** @type {TreeSummary[]} */
  #trees = [];
  /** The tree and the position that the list of moves belongs to. */
  #listed = "";

  /**
   * @param {Game} game
   * @param {Loader} loader
   */
  constructor(game, loader) {
    this.#game = game;
    this.#moves = new TreeMoves((move) => loader.inTurn(() => game.play([move])));
    menu.onchange = () => {
      timeMenu.value = sideMenu.value = "";
      this.show();
    };
    onClick({
      grow: () => this.#grow(),
      "stop-growing": () => api.stopTree(menu.value).then(() => this.#refresh()),
      "tree-root": () => this.#goToRoot(),
      ...Object.fromEntries(["pgn", "epd", "bin"].map((format) => [`export-${format}`, async () => {
        download(await api.exportTree(menu.value, format), `${menu.value}.${format}`);
      }])),
    });
    keepFresh(panel, () => this.#refresh(), 1000);
  }

  get #chosen() { return this.#trees.find(({ name }) => name === menu.value); }

  /** The moves from the chosen tree's root to the board, unless the game does not pass through that root. */
  get #path() {
    const [chosen, { tree, at }] = [this.#chosen, this.#game];
    return chosen && shogiName(chosen.variant) === tree.variant ? movesSince(tree, at, chosen.fen) : undefined;
  }

  /** Follows the board. */
  show() {
    if (panel.hidden) return;
    const [chosen, path] = [this.#chosen, this.#path];
    const growing = chosen?.growth.state === "running" || chosen?.growth.state === "waiting";
    byId("tree-name-label").hidden = chosen !== undefined;
    for (const { options } of [timeMenu, sideMenu]) setText(options[0], chosen ? "As before" : "Default");
    byId("tree-details").hidden = chosen === undefined;
    byId("grow").hidden = chosen !== undefined && !path;
    byId("stop-growing").hidden = !growing;
    setText(byId("tree-state"), chosen ? describe(chosen) : "A new tree has the board’s position as its root. It grows until you stop it, with the page closed too.");
    const key = JSON.stringify([chosen?.name, path]);
    if (key === this.#listed) return;
    this.#listed = key;
    this.#moves.clear(path ? "" : "The game on the board does not pass through this tree’s root.");
    this.#listMoves().catch(() => {}); // the next refresh tries again
  }

  async #refresh() {
    const trees = await api.trees();
    const names = trees.map(({ name }) => name);
    if (names.join() !== this.#trees.map(({ name }) => name).join()) {
      const wanted = this.#trees.length === 0 && !nameField.value ? names[0] : menu.value;
      menu.replaceChildren(...names.map((name) => new Option(name)), newTree);
      menu.value = names.includes(wanted) ? wanted : "";
    }
    this.#trees = trees;
    this.show();
    await this.#listMoves();
  }

  async #listMoves() {
    const [key, path] = [this.#listed, this.#path];
    const position = path && await api.treePosition(menu.value, path);
    if (position && key === this.#listed) this.#moves.show(position, this.#game.node);
  }

  async #grow() {
    const { tree: { variant, chess960 }, node } = this.#game;
    const chosen = this.#chosen;
    const name = chosen?.name ?? nameField.value.trim();
    if (!name) throw new Error("Give the new tree a name.");
    if (!chosen && this.#trees.some((tree) => tree.name === name)) throw new Error(`There is a tree named ${name} already.`);
    const place = chosen ? { moves: this.#path } : { variant, chess960, fen: node.fen };
    if (chosen) await api.stopTree(name); // it grows in one place at a time
    await api.growTree(name, { ...place, time_ms: Number(timeMenu.value) || undefined, side: sideMenu.value || undefined });
    await this.#refresh();
    [menu.value, nameField.value] = [name, ""];
    this.show();
  }

  async #goToRoot() {
    const [chosen, path, game] = [this.#chosen, this.#path, this.#game];
    if (path) return game.goTo(path.reduce((at) => game.tree.nodes[at].parent, game.at));
    if (chosen) game.replace({ tree: await readPosition(chosen), at: 0 });
  }
}

/** @param {TreeSummary} tree */
function describe({ positions, engines, growth: { state, message, moves, positions: added, time_ms } }) {
  const place = moves?.length ? ` below ${moves.join(" ")}` : "";
  const progress = state === "running" ? `Growing${place}: ${count(added)} more in ${duration(time_ms)}` : message ?? "";
  return [`${count(positions)} positions`, engines?.join(", "), state === "waiting" ? `Waiting: ${progress}` : progress].filter(Boolean).join(" · ");
}
