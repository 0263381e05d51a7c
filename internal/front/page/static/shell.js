// What surrounds the analysis: the theme, messages and keyboard shortcuts.

import { byId } from "./dom.js";

const themeKey = "brethren-theme";
const messageTime = 8000; // milliseconds

/** Follows the system's theme until the user picks one. */
export function startTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = localStorage.getItem(themeKey) ?? "";
  byId("theme").onclick = () => {
    const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem(themeKey, dataset.theme = dark ? "light" : "dark");
  };
}

let messageTimer = 0;

/** @param {unknown} problem  "" takes the message away */
export function warn(problem) {
  const box = byId("error");
  box.textContent = problem instanceof Error ? problem.message : String(problem);
  box.hidden = box.textContent === "";
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => { box.hidden = true; }, messageTime);
}

/** @type {Record<string, string | undefined>} the button that each key presses */
const shortcuts = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last", Escape: "leave", " ": "go", f: "flip" };

export function startShortcuts() {
  addEventListener("keydown", (event) => {
    const id = shortcuts[event.key];
    const controls = `input, textarea, select, dialog${event.key === " " ? ", button" : ""}`;
    const taken = event.target instanceof Element && event.target.closest(controls);
    if (!id || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    byId(id).click();
  });
}
