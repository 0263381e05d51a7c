// Whether the coordinator answers. While it does not, a banner says so and the page's figures are marked as stale.

import { byId, setText } from "./dom.js";
import { asking } from "./login.js";
import { sleep } from "./http.js";
import { inform } from "./shell.js";

/** A poll that takes this long raises the warning. With the pause between polls, that stays under five seconds. */
const overdue = 3000; // milliseconds

let lostAt = "";
/** @type {(() => void)[]} */
const listeners = [];

/** The time of day at which the coordinator was lost, or "" while it answers. */
export const lostSince = () => lostAt;

/** @param {() => void} listener  is called when the coordinator is lost or back */
export const onConnectionChange = (listener) => listeners.push(listener);

/** @param {string} cause */
export function lose(cause) {
  const first = !lostAt;
  lostAt ||= new Date().toLocaleTimeString();
  show(`${cause} Reconnecting… The figures are from ${lostAt}.`, first);
}

function regain() {
  if (!lostAt) return;
  lostAt = "";
  show("", true);
  inform("The coordinator is back.");
}

/**
 * @param {string} text
 * @param {boolean} changed
 */
function show(text, changed) {
  setText(byId("connection"), text);
  document.body.classList.toggle("stale", text !== "");
  if (changed) for (const listener of listeners) listener();
}

/**
 * Polls the coordinator for ever while the page is in view, and judges the connection by its answers.
 * @template T
 * @param {() => Promise<T>} request
 * @param {(answer: T) => void} take
 * @param {number} pause  milliseconds
 */
export async function monitor(request, take, pause) {
  for (; ; await sleep(pause)) {
    if (document.hidden) continue;
    const timer = setTimeout(() => asking() || lose("The coordinator does not answer."), overdue);
    const answer = await request().catch(() => lose("The connection to the coordinator is lost."));
    clearTimeout(timer);
    if (answer === undefined) continue;
    regain();
    take(answer);
  }
}

/**
 * Refreshes a panel for ever while it is in view. Failures are left to monitor and to the next try.
 * @param {HTMLElement} panel
 * @param {() => Promise<unknown>} refresh
 * @param {number} pause  milliseconds
 */
export async function keepFresh(panel, refresh, pause) {
  for (; ; await sleep(panel.hidden ? 100 : pause)) {
    if (!document.hidden && !panel.hidden && !lostAt) await refresh().catch(() => {});
  }
}
