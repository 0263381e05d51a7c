// Loads the page's modules. If the coordinator goes away halfway through, it waits for it and loads the page again.

const lastTryKey = "brethren-reloaded";
/** A fault that a reload does not cure must not make the page reload without a pause. Milliseconds. */
const reloadPause = 10_000;

import("./main.js").catch((error) => {
  console.warn(error);
  document.getElementById("connection")?.append("The page did not load completely. Trying again…");
  setInterval(async () => {
    const response = await fetch("main.js", { signal: AbortSignal.timeout(1000) }).catch(() => undefined);
    if (!response?.ok || Date.now() - Number(sessionStorage.getItem(lastTryKey)) < reloadPause) return;
    sessionStorage.setItem(lastTryKey, String(Date.now()));
    location.reload();
  }, 1000);
});
