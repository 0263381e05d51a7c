// Keyboard shortcuts. They work wherever the focus is, unless the focused control needs the key.

import { byId } from "./dom.js";

/** @typedef {Record<string, (() => unknown) | undefined>} Shortcuts  by key, with "Ctrl+" for Ctrl or ⌘ */

/** Whether the user reached the focused control with Tab. Only then does Space belong to a button or a menu. */
let tabbed = false;

/** @type {(id: string) => () => void} */
export const pressing = (id) => () => byId(id).click();

/** @param {Shortcuts} shortcuts */
export function startShortcuts(shortcuts) {
  addEventListener("pointerdown", () => { tabbed = false; }, true);
  addEventListener("change", ({ target }) => { tabbed &&= !(target instanceof HTMLSelectElement); }, true);
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    tabbed ||= key === "Tab";
    const command = event.ctrlKey || event.metaKey;
    const action = shortcuts[command ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${key.toLowerCase()}` : key];
    if (!action || event.altKey || !(target instanceof HTMLElement) || needs(target, key, command)) return;
    event.preventDefault();
    if (key === " " && target.matches("button, summary")) target.blur(); // Firefox would press it when the key comes up
    action();
  });
}

/**
 * Reports whether a control has its own use for a key.
 * @param {HTMLElement} control
 * @param {string} key
 * @param {boolean} command  with Ctrl or ⌘
 */
function needs(control, key, command) {
  if (control.closest("dialog[open]")) return true;
  if (control instanceof HTMLTextAreaElement || control instanceof HTMLInputElement) {
    const isLetter = key.length === 1 && key !== " " && !command;
    return !control.readOnly && (control.value.trim() !== "" || isLetter);
  }
  // Left and right always step through the game. In a closed menu they would change its choice unseen.
  if (control instanceof HTMLSelectElement && ["ArrowUp", "ArrowDown"].includes(key)) return true;
  return key === " " && tabbed && control.matches("button, select, summary");
}
