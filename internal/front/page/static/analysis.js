// The search of the board's position: the page's own, or one on the cluster that the page watches.

/** @import { Take } from "./api.js" */
/** @import { Options, Position, Report, Summary } from "./protocol.js" */
import * as api from "./api.js";
import { lose, lostSince } from "./connection.js";
import { Findings } from "./findings.js";
import { Unreachable, retrying } from "./http.js";
import { shogiName } from "./read.js";
import { inform, warn } from "./shell.js";

/** @typedef {{position: Position, fen: string, repetitions: boolean, over: boolean, options: Options}} Target  what the board asks to have searched */
/** @typedef {{id: string, findings: Findings}} Watch  a search that the page did not start, or has detached */

const mostRemembered = 2000; // positions

export class Analysis {
  /** Between Start and Stop, each new position is searched. */
  following = false;
  findings = new Findings();
  /** The id of the search that the findings come from, while its stream is open. */
  id = "";
  /** @type {Summary[]} the cluster's searches that have not ended */
  live = [];
  /** @type {Target} */
  #target = { position: {}, fen: "", repetitions: false, over: true, options: { multipv: 1 } };
  /** @type {Map<string, Findings>} by position and swindle mode */
  #remembered = new Map();
  /** @type {Map<string, Watch>} by position */
  #watches = new Map();
  /** @type {AbortController | undefined} */
  #stream;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    // A browser may keep a page that was left, with its connections open, for the Back button.
    addEventListener("pagehide", () => this.#close());
    addEventListener("pageshow", ({ persisted }) => persisted && this.#restart());
  }

  get running() { return this.#stream !== undefined; }

  get watched() { return this.#watches.get(this.#positionKey); }

  get #positionKey() { return JSON.stringify(this.#target.position); }

  /** @param {Target} target */
  aim(target) {
    if (JSON.stringify(target) === JSON.stringify(this.#target)) return;
    this.#target = target;
    this.#restart();
  }

  start() {
    this.following = true;
    this.#restart(true);
  }

  /** Takes effect at once, whether or not the coordinator answers. A watched search goes on. */
  stop() {
    this.following = false;
    if (!this.watched) {
      if (this.id) api.stop(this.id).catch(() => {}); // closing its stream ends it too, unless another client watches it
      this.#close();
    }
    this.#changed();
  }

  /** @param {string} id  a search of the board's position */
  watch(id) {
    this.#show(this.#positionKey, { id, findings: new Findings() });
  }

  /** @param {Report} result  a kept result of the board's position */
  showKept(result) {
    const findings = new Findings();
    findings.take({ ...result, type: "result" });
    this.#show(this.#positionKey, { id: "", findings });
  }

  /** Hands the position to the cluster, which searches it until someone stops it. */
  async detach() {
    const [key, { position, options: { time_ms: _, ...options } }] = [this.#positionKey, this.#target];
    const resumption = this.findings.options === JSON.stringify(this.#target.options) ? this.findings.resumption : {};
    const id = await api.detach({ ...position, ...options, infinite: true, ...resumption });
    this.#show(key, { id, findings: new Findings() });
  }

  /**
   * @param {string} positionKey
   * @param {Watch} watch
   */
  #show(positionKey, watch) {
    this.#watches.set(positionKey, watch);
    this.following = false;
    this.#restart();
  }

  /** @param {boolean} [again]  search the position even if that has been done */
  #restart(again = false) {
    this.#close();
    const { position, options, over } = this.#target;
    if (this.following) this.#chooseWatch();
    const watch = this.watched;
    if (watch) {
      this.findings = watch.findings;
      if (!watch.findings.done) this.#open((signal, take) => api.attach(watch.id, signal, take));
    } else {
      const key = [this.#positionKey, options.swindle, options.mistakes].join();
      const known = this.#remembered.get(key);
      const searching = this.following && !over;
      const usable = known && (!searching || known.options === JSON.stringify(options) && !(again && known.done));
      const findings = this.findings = usable ? known : new Findings(JSON.stringify(options));
      if (searching) this.#remember(key, findings);
      if (searching && !findings.done) this.#open((signal, take) => api.search({ ...position, ...options, ...findings.resumption }, signal, take));
    }
    this.#changed();
  }

  /** An endless search joins a detached one that would give the same lines, and does not pre-empt it. */
  #chooseWatch() {
    const { fen, position, repetitions, options } = this.#target;
    const joinable = this.live.filter((search) => search.detached && !search.file_name && !search.restricted && !search.conditional && !repetitions);
    const detached = joinable.find((search) => search.fen === fen && shogiName(search.variant) === position.variant);
    const watch = this.watched?.findings.done === false ? this.watched : detached && { id: detached.id, findings: new Findings() };
    if (watch && options.infinite && !options.swindle) this.#watches.set(this.#positionKey, watch);
    else this.#watches.delete(this.#positionKey);
  }

  /**
   * @param {string} key
   * @param {Findings} findings
   */
  #remember(key, findings) {
    this.#remembered.delete(key);
    this.#remembered.set(key, findings);
    if (this.#remembered.size > mostRemembered) this.#remembered.delete(this.#remembered.keys().next().value ?? "");
  }

  /**
   * Reads a search's reports into the findings, connecting again as often as the coordinator is lost.
   * @param {(signal: AbortSignal, take: Take) => Promise<void>} connect
   */
  async #open(connect) {
    const { findings } = this;
    const { signal } = this.#stream = new AbortController();
    let interrupted = false;
    /** @type {Take} */
    const take = (report, id) => {
      if (interrupted && findings.depth > 0) inform(`The coordinator is back. The search goes on from depth ${findings.depth}.`);
      [interrupted, this.id] = [false, id];
      if (report.type === "warning") warn(report.message);
      else findings.take(report);
      this.#changed();
    };
    try {
      await retrying(async () => {
        findings.earlier = findings.lines.length > 0;
        await connect(signal, take).catch((error) => {
          if (error instanceof Unreachable && !signal.aborted) {
            if (!interrupted && !lostSince()) lose("The connection to the coordinator is lost.");
            [interrupted, this.id] = [true, ""];
          }
          throw error;
        });
      }, signal);
    } catch (error) {
      if (signal.aborted) return;
      warn(error);
      this.following = false;
      this.#watches.delete(this.#positionKey);
    }
    if (signal.aborted) return;
    this.#close();
    this.#changed();
  }

  #close() {
    this.#stream?.abort();
    [this.#stream, this.id] = [undefined, ""];
  }
}
