// Having the cluster annotate a PGN file: uploading it, watching its progress, reading and downloading the result.

/** @import { Game } from "./game.js" */
/** @import { Loader } from "./loader.js" */
/** @import { Summary } from "./protocol.js" */
/** @import { Row } from "./rows.js" */
import * as api from "./api.js";
import { keepFresh } from "./connection.js";
import { byId, find } from "./dom.js";
import { download, onFile } from "./files.js";
import { duration, when } from "./format.js";
import { Rows } from "./rows.js";
import { pgnFile } from "./share.js";
import { attempt, inform, onClick } from "./shell.js";

export class Annotations {
  #game;
  #loader;
  #rows = new Rows(byId("file-list"));
  /** The last upload. Its result opens by itself, unless the user has changed the game since. */
  #awaited = { id: "", tree: {} };

  /**
   * @param {Game} game
   * @param {Loader} loader
   */
  constructor(game, loader) {
    this.#game = game;
    this.#loader = loader;
    onFile(byId("upload"), find("upload-file", HTMLInputElement), (file) => attempt(() => this.#upload(file)));
    onClick({
      annotate: () => {
        if (game.tree.variant) throw new Error("Only games of chess can be annotated.");
        if (game.tree.nodes[0].children.length === 0) throw new Error("The game has no moves to annotate.");
        return this.#upload(pgnFile(game.tree));
      },
    });
    keepFresh(byId("files"), () => this.#refresh(), 700);
  }

  /** @param {File} file */
  async #upload(file) {
    const { tree } = this.#game;
    this.#awaited = { tree, id: await api.annotate(file, { time_ms: Number(find("file-time", HTMLSelectElement).value) }) };
    await this.#refresh();
  }

  async #refresh() {
    const files = (await api.searches()).filter((search) => search.file_name).reverse();
    this.#rows.show(files.map((file) => this.#row(file)));
    const { id, tree } = this.#awaited;
    const finished = files.find((file) => file.id === id && file.state === "done" && isWhole(file));
    if (!finished) return;
    this.#awaited = { id: "", tree };
    inform(`${finished.file_name} is annotated.`);
    if (tree === this.#game.tree && isPGN(finished)) attempt(() => this.#open(id));
  }

  /**
   * @param {Summary} search
   * @returns {Row}
   */
  #row(search) {
    const { id, state, file, file_name: name = "" } = search;
    const live = state === "running" || state === "waiting";
    return {
      key: id, title: name, state: state === "done" && !isWhole(search) ? "stopped" : state,
      detail: [file && `${file.done} of ${file.total} positions`, duration(search.time_ms), when(search.started), file?.warning].filter(Boolean).join(" · "),
      progress: live ? (file?.done ?? 0) / (file?.total || 1) : undefined,
      actions: {
        Open: isPGN(search) && (() => this.#open(id)),
        Download: async () => download(await this.#output(id), name.replace(/(\.\w+)?$/, ".annotated$1")),
        Stop: live && (() => api.stop(id).then(() => this.#refresh())),
        Resume: !live && !isWhole(search) && (() => api.resume(id, {}).then(() => this.#refresh())),
      },
    };
  }

  /** @param {string} id */
  async #open(id) {
    await this.#loader.openFile(await this.#output(id));
  }

  /** @param {string} id */
  async #output(id) {
    const output = await api.output(id);
    if (output.size === 0) throw new Error((await api.latest(id)).error ?? "No game of this file is finished yet.");
    return output;
  }
}

/** @param {Summary} search */
const isWhole = ({ file }) => file !== undefined && file.done >= file.total;

/** @param {Summary} search */
const isPGN = ({ file_name = "" }) => !/\.(epd|fen)$/i.test(file_name);
