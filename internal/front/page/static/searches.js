// The cluster's searches of single positions, whoever started them, and its kept results: opening, stopping and resuming them.

/** @import { Analysis } from "./analysis.js" */
/** @import { Turn } from "./format.js" */
/** @import { Game, Place } from "./game.js" */
/** @import { KeptResult, Line, Summary } from "./protocol.js" */
/** @import { Row } from "./rows.js" */
import * as api from "./api.js";
import { keepFresh } from "./connection.js";
import { byId } from "./dom.js";
import { counted, duration, forWhite, numbered, when } from "./format.js";
import { findNode, positionAt } from "./gametree.js";
import { readPosition } from "./read.js";
import { Rows } from "./rows.js";

/** How many rows a list starts with, and how many each press of "Show more" adds. */
const [firstRows, moreRows] = [4, 25];
const kinds = { game: "a game’s move", interactive: "analysis", background: "background" };

export class Searches {
  #game;
  #analysis;
  #live = new Rows(byId("live-searches"));
  #ended = new Rows(byId("ended-searches"));
  #kept = new Rows(byId("kept-results"));
  #shown = { ended: firstRows, kept: firstRows };

  /**
   * @param {Game} game
   * @param {Analysis} analysis
   */
  constructor(game, analysis) {
    this.#game = game;
    this.#analysis = analysis;
    byId("more-searches").onclick = () => { this.#shown.ended += moreRows; };
    byId("more-results").onclick = () => { this.#shown.kept += moreRows; };
    keepFresh(byId("searches"), () => this.#refresh(), 700);
  }

  async #refresh() {
    const all = (await api.searches()).filter((search) => !search.file_name).reverse();
    // Stepping through a game leaves many short searches, which must not bury the detached ones.
    const ended = all.filter((search) => !isLive(search) && (search.best || search.detached)).sort((a, b) => Number(b.detached) - Number(a.detached));
    this.#live.show(all.filter(isLive).map((search) => this.#searchRow(search)));
    this.#ended.show(ended.slice(0, this.#shown.ended).map((search) => this.#searchRow(search)));
    byId("more-searches").hidden = ended.length <= this.#shown.ended;
    const kept = await api.results(this.#shown.kept + 1);
    this.#kept.show(kept.slice(0, this.#shown.kept).map((result) => this.#resultRow(result)));
    byId("more-results").hidden = kept.length <= this.#shown.kept;
  }

  /**
   * @param {Summary} search
   * @returns {Row}
   */
  #searchRow(search) {
    const { id, state, detached, variant, engine, restricted } = search;
    const own = id === this.#analysis.id && !this.#analysis.watched;
    const owner = own ? "this page" : [detached ? "detached" : kinds[search.priority], search.client].filter(Boolean).join(", ");
    const facts = [
      variant, `depth ${search.depth}`, restricted && "some moves only", engine, duration(search.time_ms), owner, when(search.started), detached && id,
    ];
    return {
      key: id, state, title: titleOf(search, search.best), detail: facts.filter(Boolean).join(" · "),
      actions: {
        Open: !own && (() => this.#openSearch(search)),
        Stop: isLive(search) && (() => (own ? this.#analysis.stop() : api.stop(id).then(() => this.#refresh()))),
        Resume: !isLive(search) && (() => api.resume(id, { infinite: true }).then(() => this.#openSearch(search))),
      },
    };
  }

  /**
   * @param {KeptResult} result
   * @returns {Row}
   */
  #resultRow(result) {
    const { request, report } = result;
    const lines = report.lines ?? [];
    const narrowed = Boolean(request.searchmoves?.length || request.exclude?.length);
    const facts = [
      request.variant, `depth ${report.depth}`, counted(lines.length, "line"), narrowed && "some moves only",
      request.contempt && `contempt ${request.contempt}`, report.engine, when(result.kept),
    ];
    return {
      key: `result-${result.id}`, state: "kept", title: titleOf(result, lines[0]), detail: facts.filter(Boolean).join(" · "),
      actions: {
        Open: () => this.#goToResult(result).then(() => this.#analysis.showKept(report)),
        Resume: async () => {
          await this.#goToResult(result);
          const options = { multipv: lines.length, infinite: true, engine: report.engine };
          this.#analysis.watch(await api.detach({ ...request, ...options, resume: report, continue: true }));
        },
      },
    };
  }

  /** @param {Summary} search */
  async #openSearch({ id, fen, variant, move_number }) {
    const at = this.#find(fen);
    const tree = at === undefined ? await readPosition({ fen, variant }) : undefined;
    if (tree) tree.nodes[0].move_number = move_number;
    this.#goTo(tree ? { tree, at: 0 } : { tree: this.#game.tree, at: at ?? 0 });
    this.#analysis.watch(id);
  }

  /**
   * A result belongs to its history, so the game on the board serves only if it has the same one.
   * @param {KeptResult} result
   */
  async #goToResult({ request, report }) {
    const tree = await readPosition(request);
    const [own, theirs] = [{ tree: this.#game.tree, at: this.#find(report.fen) ?? 0 }, { tree, at: tree.nodes.length - 1 }];
    this.#goTo(JSON.stringify(positionAt(own.tree, own.at)) === JSON.stringify(positionAt(tree, theirs.at)) ? own : theirs);
  }

  /** @param {string} fen */
  #find(fen) { return this.#game.node.fen === fen ? this.#game.at : findNode(this.#game.tree, fen); }

  /** @param {Place} place  in the game on the board, or in another */
  #goTo(place) {
    this.#analysis.stop(); // or the page would search the position itself, and pre-empt the search to be shown
    if (place.tree === this.#game.tree) this.#game.goTo(place.at);
    else this.#game.replace(place);
  }
}

/**
 * @param {Turn} turn
 * @param {Line | undefined} best
 */
const titleOf = (turn, best) => (best ? `${forWhite(best.score, turn.white_to_move).text}  ${numbered(turn, best.san.slice(0, 4))}` : `Move ${turn.move_number}`);

/** @param {Summary} search */
const isLive = ({ state }) => state === "running" || state === "waiting";
