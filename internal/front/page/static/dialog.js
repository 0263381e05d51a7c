// Asks the user to pick one item of a list.

import { byId, find, html } from "./dom.js";

/** A longer list shows this many items, and the filter finds the rest. */
const mostShown = 100;

const dialog = find("pick", HTMLDialogElement);
const filter = find("pick-filter", HTMLInputElement);

/**
 * @param {string} title
 * @param {{label: string, detail: string}[]} items
 * @returns {Promise<number | undefined>} the item's index, unless the user cancels
 */
export function pick(title, items) {
  return new Promise((resolve) => {
    const list = () => {
      const words = filter.value.toLowerCase().split(/\s+/);
      const matches = [...items.entries()].filter(([, { label, detail }]) => words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)));
      byId("pick-list").replaceChildren(...matches.slice(0, mostShown).map(([index, { label, detail }]) => {
        const button = html("button", "", html("b", "", label), html("span", "quiet", detail));
        button.onclick = () => {
          resolve(index);
          dialog.close();
        };
        return html("li", "", button);
      }));
      byId("pick-more").textContent = matches.length > mostShown ? `${matches.length - mostShown} more. Type to narrow the list.` : "";
    };
    byId("pick-title").textContent = title;
    filter.value = "";
    filter.hidden = items.length <= 10;
    filter.oninput = list;
    list();
    byId("pick-cancel").onclick = () => dialog.close();
    dialog.onclose = () => dialog.open || resolve(undefined); // it is open if the next question has begun
    dialog.showModal();
  });
}
