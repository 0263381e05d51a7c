// What searches have found about one position.

/** @import { Line, Report } from "./protocol.js" */

export class Findings {
  /** @type {Line[]} */
  lines = [];
  /** The depth of the lines, and in swindle mode their horizon. */
  depth = 0;
  horizon = 0;
  /** Whether the lines are an earlier search's. They stay until the present one has caught up. */
  earlier = false;
  /** @type {Map<number, Line>} */
  bestByDepth = new Map();
  /** @type {Report | undefined} */
  latest;
  /** Whether the search reached its end. */
  done = false;
  /** @type {Report | undefined} */
  #iteration;

  /** @param {string} options  what the search was asked for, as JSON */
  constructor(options = "") {
    this.options = options;
  }

  /** The part of a request that makes a search go on from the last whole depth, with the time and nodes spent. */
  get resumption() {
    const [from, latest] = [this.#iteration, this.latest];
    if (!from || !latest) return {};
    const spent = { time_ms: Math.max(from.time_ms, latest.time_ms), nodes: Math.max(from.nodes, latest.nodes) };
    return { resume: { ...from, ...spent }, continue: true };
  }

  /** @param {Report} report */
  take(report) {
    const { type, depth, horizon = 0 } = report;
    const lines = report.lines ?? [];
    if (type !== "earlier") this.latest = report;
    this.done = type === "result";
    if (lines.length === 0 || type === "waiting" || type === "update" && !horizon) return; // a swindle's findings come as updates
    if (type !== "earlier" && !horizon) {
      this.bestByDepth.set(depth, lines[0]);
      if (depth >= (this.#iteration?.depth ?? 0)) this.#iteration = report;
    }
    const behind = horizon < this.horizon || horizon === this.horizon && depth < this.depth;
    if (!this.earlier || !behind || lines.length > this.lines.length) Object.assign(this, { lines, depth, horizon, earlier: type === "earlier" });
  }
}
