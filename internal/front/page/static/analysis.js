// The page's one search, and what it has found so far.

/** @import { Line, Options, Position, Report } from "./protocol.js" */
import * as api from "./api.js";

export class Analysis {
  /** @type {Line[]} */
  lines = [];
  /** The depth of the lines, which may be those of an earlier search of the position. */
  depth = 0;
  earlier = false;
  /** @type {Map<number, Line>} */
  bestByDepth = new Map();
  /** @type {Report | undefined} */
  latest;
  id = "";
  /** @type {AbortController | undefined} */
  #running;
  #changed;
  #warn;

  /**
   * @param {() => void} changed
   * @param {(problem: unknown) => void} warn
   */
  constructor(changed, warn) {
    this.#changed = changed;
    this.#warn = warn;
  }

  get running() { return this.#running !== undefined; }

  /** Abandons the search and forgets what it found. */
  clear() {
    this.#running?.abort();
    Object.assign(this, { lines: [], depth: 0, earlier: false, bestByDepth: new Map(), latest: undefined });
    this.#end();
  }

  /** @param {Position & Options} request */
  async start(request) {
    this.clear();
    const { signal } = this.#running = new AbortController();
    this.#changed();
    try {
      const { id, reports } = await api.search(request, signal);
      if (!signal.aborted) this.id = id;
      for await (const report of reports) {
        if (!signal.aborted) this.#take(report);
      }
    } catch (error) {
      if (!signal.aborted) this.#warn(error);
    }
    if (!signal.aborted) this.#end();
  }

  /** Ends the search, whose result then arrives as usual. */
  async stop() {
    if (this.id) await api.stop(this.id);
    else this.clear();
  }

  #end() {
    this.#running = undefined;
    this.id = "";
    this.#changed();
  }

  /** @param {Report} report */
  #take(report) {
    if (report.type === "warning") return this.#warn(report.message);
    const lines = report.lines ?? [];
    const earlier = report.type === "earlier";
    if (!earlier) this.latest = report;
    if (lines.length > 0 && (report.type === "iteration" || report.type === "result")) this.bestByDepth.set(report.depth, lines[0]);
    const shallower = this.earlier && report.depth < this.depth && !lines[0]?.e0;
    const settled = report.type !== "update" || report.horizon; // a swindle's findings come as updates
    if (lines.length > 0 && settled && !shallower) Object.assign(this, { lines, depth: report.depth, earlier });
    this.#changed();
  }
}
