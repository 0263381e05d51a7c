// Keeps the workers and the split tree up to date.

import * as api from "./api.js";
import { byId, setText } from "./dom.js";
import { showTree } from "./tree.js";
import { showWorkers } from "./workers.js";

const pause = { searching: 400, idle: 1000 }; // milliseconds

/**
 * Shows the page's own search, or else another client's. It never returns.
 * @param {() => string} ownSearch  gives its id, or ""
 */
export async function watchCluster(ownSearch) {
  for (;;) {
    const searching = !document.hidden && await refresh(ownSearch());
    await new Promise((resolve) => setTimeout(resolve, searching ? pause.searching : pause.idle));
  }
}

/** @param {string} own */
async function refresh(own) {
  try {
    const status = await api.status();
    showWorkers(status);
    const id = own || status.searches?.find((search) => search.state === "running" && !search.file)?.id;
    showTree(id ? await api.tree(id).catch(() => undefined) : undefined); // it may have just ended
    if (id && !own) byId("iteration").prepend("another client’s · ");
    return id !== undefined;
  } catch {
    setText(byId("total"), "the coordinator does not answer");
    showTree(undefined);
    return false;
  }
}
