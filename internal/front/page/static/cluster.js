// Keeps the workers and the split tree up to date.

/** @import { Analysis } from "./analysis.js" */
/** @import { Status } from "./protocol.js" */
import * as api from "./api.js";
import { keepFresh, lostSince, monitor, onConnectionChange } from "./connection.js";
import { byId } from "./dom.js";
import { showSplitTree } from "./splittree.js";
import { showWorkers } from "./workers.js";

const pause = 600; // milliseconds

/**
 * Shows the split tree of the search on the board, or else of the one that runs.
 * @param {Analysis} analysis  is told the searches that have not ended
 * @param {() => void} changed
 */
export function watchCluster(analysis, changed) {
  /** @type {Status} */
  let latest = { nps: 0, workers: [], searches: [] };
  monitor(api.status, (status) => {
    latest = status;
    analysis.live = status.searches ?? [];
    showWorkers(status, "");
    changed();
  }, pause);
  onConnectionChange(() => {
    showWorkers(latest, lostSince());
    showSplitTree(undefined, "");
    changed();
  });
  keepFresh(byId("cluster"), async () => {
    const id = analysis.id || analysis.live.find((search) => search.state === "running" && !search.file_name)?.id;
    const tree = id ? await api.splitTree(id).catch(() => undefined) : undefined; // it may have just ended
    showSplitTree(tree, id === analysis.id ? "" : `search ${id} · `);
  }, pause);
}
