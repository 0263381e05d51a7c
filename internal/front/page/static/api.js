// The coordinator's routes.

/** @import { Games, KeptResult, Position, Replay, Report, SearchRequest, SplitTree, Status, Summary, TreePosition, TreeSummary, Variant } from "./protocol.js" */
import { call, send, stream } from "./http.js";

/** @typedef {(report: Report, id: string) => void} Take */

/** How the page names itself in the list of searches. */
const client = "page";

/** The time limit for a request that carries a file. */
const slowly = () => AbortSignal.timeout(150_000);

/** @type {() => Promise<Status>} */
export const status = () => call("GET", "status");

/** @type {() => Promise<Variant[]>} */
export const variants = async () => (await call("GET", "variants")).variants;

/** @type {(position: Position, signal?: AbortSignal) => Promise<Replay>} */
export const replay = (position, signal) => call("POST", "positions", { json: position, signal });

/** @type {(pgn: string, number: number) => Promise<Games>} */
export const games = (pgn, number) => call("POST", `games?game=${number}`, { body: pgn, signal: pgn.length > 1e6 ? slowly() : undefined });

/** @type {(request: SearchRequest, signal: AbortSignal, take: Take) => Promise<void>} Runs a search until the signal aborts. */
export const search = (request, signal, take) => stream({ method: "POST", path: "searches", json: { ...request, client } }, signal, take);

/** @type {(id: string, signal: AbortSignal, take: Take) => Promise<void>} */
export const attach = (id, signal, take) => stream({ method: "GET", path: `searches/${id}/events` }, signal, take);

/** @type {(request: SearchRequest) => Promise<string>} Starts a search that outlives the page. */
export const detach = async (request) => (await call("POST", "searches", { json: { ...request, client, detach: true } })).id;

/** @type {() => Promise<Summary[]>} */
export const searches = async () => (await call("GET", "searches")).searches;

/** @type {(id: string) => Promise<Report>} */
export const latest = (id) => call("GET", `searches/${id}`);

/** @type {(id: string) => Promise<Report>} */
export const stop = (id) => call("DELETE", `searches/${id}`);

/** @type {(id: string, limits: {infinite?: boolean}) => Promise<unknown>} Goes on with a stopped search, detached. */
export const resume = (id, limits) => call("POST", `searches/${id}/resume`, { json: limits });

/** @type {(id: string) => Promise<SplitTree>} */
export const splitTree = (id) => call("GET", `searches/${id}/tree`);

/**
 * Starts the annotation of a file, and gives its search's id.
 * @param {File} file
 * @param {{time_ms: number}} limits  for each position
 * @returns {Promise<string>}
 */
export async function annotate(file, limits) {
  const form = new FormData();
  form.append("request", JSON.stringify({ ...limits, client }));
  form.append("file", file);
  return (await call("POST", "files", { body: form, signal: slowly() })).id;
}

/** @type {(id: string) => Promise<Blob>} */
export const output = async (id) => (await send("GET", `searches/${id}/output`, { signal: slowly() })).blob();

/** @type {(limit: number) => Promise<KeptResult[]>} The newest first. */
export const results = async (limit) => (await call("GET", `results?limit=${limit}`)).results;

/** @param {string} name */
const treePath = (name) => `trees/${encodeURIComponent(name)}`;

/** @type {() => Promise<TreeSummary[]>} */
export const trees = async () => (await call("GET", "trees")).trees;

/** @type {(name: string, moves: string[]) => Promise<TreePosition>} */
export const treePosition = (name, moves) => call("GET", `${treePath(name)}/position?${new URLSearchParams({ moves: moves.join(" ") })}`);

/** @type {(name: string, request: Position & {time_ms?: number, side?: string}) => Promise<TreeSummary>} */
export const growTree = (name, request) => call("POST", `${treePath(name)}/grow`, { json: request });

/** @type {(name: string) => Promise<TreeSummary>} */
export const stopTree = (name) => call("POST", `${treePath(name)}/stop`);

/** @type {(name: string, format: string) => Promise<Blob>} */
export const exportTree = async (name, format) => (await send("GET", `${treePath(name)}/export?format=${format}`, { signal: slowly() })).blob();
