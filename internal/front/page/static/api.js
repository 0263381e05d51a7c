// The coordinator's routes.

/** @import { Options, Position, Replay, Report, Status, Tree, Variant } from "./protocol.js" */
import { askForSecret, secret } from "./login.js";

/**
 * Sends a request, asking for the secret as often as it is refused.
 * @param {string} method
 * @param {string} path
 * @param {{body?: object, accept?: string, signal?: AbortSignal}} [extras]
 * @returns {Promise<Response>}
 */
async function send(method, path, { body, accept = "application/json", signal } = {}) {
  for (;;) {
    const token = secret();
    const headers = new Headers({ Accept: accept });
    // A header is bytes, and the coordinator compares those of UTF-8.
    if (token) headers.set("Authorization", `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`);
    const response = await fetch(`api/v1/${path}`, { method, headers, signal, body: body && JSON.stringify(body) })
      .catch(() => Promise.reject(new Error("The coordinator does not answer.")));
    if (response.ok) return response;
    const { error } = await response.json().catch(() => ({}));
    if (response.status !== 401) throw new Error(error ?? `The coordinator answered ${response.status}.`);
    await askForSecret(token);
  }
}

/** @returns {Promise<Status>} */
export const status = async () => (await send("GET", "status")).json();

/** @returns {Promise<Variant[]>} */
export const variants = async () => (await (await send("GET", "variants")).json()).variants;

/** @type {(position: Position & {pgn?: string}) => Promise<Replay>} */
export const replay = async (position) => (await send("POST", "positions", { body: position })).json();

/** @type {(id: string) => Promise<Tree>} */
export const tree = async (id) => (await send("GET", `searches/${id}/tree`)).json();

/** @param {string} id */
export const stop = async (id) => (await send("DELETE", `searches/${id}`)).json();

/**
 * Starts a search, which lasts until the signal aborts. EventSource cannot send the secret.
 * @param {Position & Options} request
 * @param {AbortSignal} signal
 */
export async function search(request, signal) {
  const response = await send("POST", "searches", { body: request, accept: "text/event-stream", signal });
  return { id: response.headers.get("Location")?.split("/").at(-1) ?? "", reports: events(response) };
}

/**
 * @param {Response} response
 * @returns {AsyncGenerator<Report>}
 */
async function* events(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let partial = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) throw new Error("The connection to the coordinator broke.");
    const lines = (partial + chunk.value).split("\n");
    partial = lines.pop() ?? "";
    for (const line of lines.filter((text) => text.startsWith("data:"))) {
      /** @type {Report} */
      const report = JSON.parse(line.slice("data:".length));
      if (report.error) throw new Error(report.error);
      yield report;
      if (report.type === "result") return;
    }
  }
}
