// What surrounds the analysis: the theme, messages and tabs.

import { byId } from "./dom.js";

const themeKey = "brethren-theme";
const messageTime = { error: 12_000, notice: 4000 }; // milliseconds

/** Follows the system's theme until the user picks one. */
export function startTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem(themeKey) ?? "";
  byId("theme").onclick = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem(themeKey, dataset.theme = dark ? "light" : "dark");
  };
}

const timers = { error: 0, notice: 0 };

/**
 * @param {"error" | "notice"} id
 * @param {string} text
 */
function showMessage(id, text) {
  byId(id).textContent = text;
  clearTimeout(timers[id]);
  timers[id] = setTimeout(() => byId(id).replaceChildren(), messageTime[id]);
}

/** @param {unknown} problem  "" takes the message away */
export const warn = (problem) => showMessage("error", problem instanceof Error ? problem.message : String(problem));

/** @param {string} text */
export const inform = (text) => showMessage("notice", text);

/**
 * Runs what the user asked for, and shows any error.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  warn("");
  try {
    await action();
  } catch (error) {
    warn(error);
  }
}

/**
 * Connects buttons, by their ids, to actions.
 * @param {Record<string, () => unknown>} actions
 */
export function onClick(actions) {
  for (const [id, action] of Object.entries(actions)) {
    byId(id).onclick = () => byId(id).ariaDisabled === "true" || attempt(action);
  }
}

const tabs = [...byId("tabs").querySelectorAll("button")];

/** @param {string} panel  its id */
export function showTab(panel) {
  for (const tab of tabs) {
    const id = tab.getAttribute("aria-controls") ?? "";
    tab.setAttribute("aria-pressed", String(id === panel));
    byId(id).hidden = id !== panel;
  }
}

export function startTabs() {
  for (const tab of tabs) tab.onclick = () => showTab(tab.getAttribute("aria-controls") ?? "");
}
