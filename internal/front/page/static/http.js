// Requests to the coordinator: the secret, time limits, errors and event streams.

/** @import { Report } from "./protocol.js" */
import { askForSecret, secret } from "./login.js";

/** A request with no answer for this long has failed. Milliseconds. */
const requestTimeout = 30_000;
/** A stream has a heartbeat every second, so this much silence means that it is dead. Milliseconds. */
const streamTimeout = 10_000;
const retryPause = 500;

/** The request may work later. Any other error is the coordinator's refusal. */
export class Unreachable extends Error {
  constructor() { super("The coordinator does not answer."); }
}

/** @type {(milliseconds: number) => Promise<void>} */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * @typedef {object} Extras
 * @property {object} [json]
 * @property {BodyInit} [body]
 * @property {string} [accept]
 * @property {AbortSignal} [signal]  replaces the time limit
 */

/**
 * Sends a request, asking for the secret as often as it is refused.
 * @param {string} method
 * @param {string} path
 * @param {Extras} [extras]
 * @returns {Promise<Response>}
 */
export async function send(method, path, { json, body, accept = "application/json", signal } = {}) {
  for (;;) {
    const token = secret();
    const headers = new Headers({ Accept: accept, "Brethren-Api": "1" }); // which also lets it pass a proxy that rewrites Host
    // A header is bytes, and the coordinator compares those of UTF-8.
    if (token) headers.set("Authorization", `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`);
    const request = { method, headers, body: json ? JSON.stringify(json) : body, signal: signal ?? AbortSignal.timeout(requestTimeout) };
    const response = await fetch(`api/v1/${path}`, request).catch(unreachable);
    if (response.ok) return response;
    if ([502, 503, 504].includes(response.status)) unreachable();
    const { error } = await response.json().catch(() => ({}));
    if (response.status !== 401) throw new Error(error ?? `The coordinator answered ${response.status}.`);
    await askForSecret(token);
  }
}

/** @returns {never} */
function unreachable() {
  throw new Unreachable();
}

/** @type {(method: string, path: string, extras?: Extras) => Promise<any>} */
export const call = async (method, path, extras) => (await send(method, path, extras)).json().catch(unreachable);

/**
 * Repeats a request for as long as the coordinator is unreachable.
 * @template T
 * @param {() => Promise<T>} request
 * @param {AbortSignal} [signal]  gives up
 * @returns {Promise<T>}
 */
export async function retrying(request, signal) {
  for (;;) {
    signal?.throwIfAborted();
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Unreachable)) throw error;
    }
    await sleep(retryPause);
  }
}

/**
 * Reads a search's server-sent events up to its result. EventSource cannot send the secret.
 * @param {{method: string, path: string, json?: object}} request
 * @param {AbortSignal} signal
 * @param {(report: Report, id: string) => void} take
 */
export async function stream({ method, path, json }, signal, take) {
  const connection = new AbortController();
  const watchSilence = () => setTimeout(() => connection.abort(), streamTimeout);
  let silence = watchSilence();
  try {
    const response = await send(method, path, { json, accept: "text/event-stream", signal: AbortSignal.any([signal, connection.signal]) });
    const id = response.headers.get("Location")?.split("/").at(-1) ?? "";
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    for (let partial = ""; ;) {
      const chunk = await reader?.read().catch(unreachable);
      if (!chunk || chunk.done || signal.aborted) unreachable();
      clearTimeout(silence);
      silence = watchSilence();
      const lines = (partial + chunk.value).split("\n");
      partial = lines.pop() ?? "";
      for (const line of lines.filter((text) => text.startsWith("data:"))) {
        /** @type {Report} */
        const report = JSON.parse(line.slice("data:".length));
        if (report.error) throw new Error(report.error);
        take(report, id);
        if (report.type === "result") return;
      }
    }
  } finally {
    clearTimeout(silence);
    connection.abort();
  }
}
