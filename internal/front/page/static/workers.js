// Each worker's speed, and the share of the time that it is busy.

/** @import { Status, Worker } from "./protocol.js" */
import { byId, html, setText } from "./dom.js";
import { count, counted } from "./format.js";

/** @type {Map<string, number>} */
const hues = new Map();

/**
 * Gives an element a worker's colour. Steps of the golden angle keep any number of them apart.
 * @param {HTMLElement} element
 * @param {string} name
 */
export function paint(element, name) {
  if (!hues.has(name)) hues.set(name, (170 + hues.size * 137.5) % 360);
  element.style.setProperty("--hue", String(hues.get(name)));
  return element;
}

/**
 * @param {Status} status
 * @param {string} staleSince  the time of day at which the coordinator was lost, or ""
 */
export function showWorkers({ nps, workers, problem }, staleSince) {
  const list = workers ?? [];
  setText(byId("total"), staleSince ? `stale since ${staleSince}` : list.length > 0 ? `${count(nps)} nodes/s in all` : "");
  setText(byId("problem"), problem ?? "");
  byId("workers").hidden = list.length === 0 && Boolean(problem || staleSince);
  byId("workers").replaceChildren(...list.map((worker) => drawWorker(worker, staleSince !== "")));
}

/**
 * @param {Worker} worker
 * @param {boolean} stale
 */
function drawWorker({ name, threads, reason, nps, busy }, stale) {
  const bar = html("div", "bar");
  bar.style.setProperty("--share", String(busy));
  const details = reason
    ? [html("span", "reason", `Not in use: ${reason}`)]
    : [bar, html("span", "quiet", stale ? "stale" : `${Math.round(100 * busy)}% busy`)];
  const title = html("span", "name", html("b", "", name), html("span", "quiet", ` · ${counted(threads, "thread")}`));
  return paint(html("li", "worker", title, html("span", "", `${count(nps)} nodes/s`), ...details), name);
}
