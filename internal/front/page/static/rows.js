// A list of rows that is refreshed in place, so that a button keeps its focus and a click is not lost.

import { html, setText } from "./dom.js";
import { attempt } from "./shell.js";

/**
 * @typedef {object} Row
 * @property {string} key  stays the same across refreshes
 * @property {string} title
 * @property {string} state
 * @property {string} detail
 * @property {number} [progress]  from 0 to 1
 * @property {Record<string, (() => unknown) | false>} actions  by their buttons' labels; false hides one
 */

export class Rows {
  #list;
  /** @type {Map<string, RowView>} */
  #views = new Map();

  /** @param {HTMLElement} list */
  constructor(list) {
    this.#list = list;
  }

  /** @param {Row[]} rows */
  show(rows) {
    const views = new Map(rows.map(({ key }) => [key, this.#views.get(key) ?? new RowView()]));
    for (const [key, view] of this.#views) if (!views.has(key)) view.element.remove();
    this.#views = views;
    rows.forEach((row, index) => {
      const view = views.get(row.key);
      view?.show(row);
      if (view && this.#list.children[index] !== view.element) this.#list.insertBefore(view.element, this.#list.children[index] ?? null);
    });
  }
}

class RowView {
  #title = html("b");
  #state = html("span");
  #detail = html("div", "quiet");
  #bar = html("div", "bar");
  #actions = html("div", "actions");
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map();
  element = html("li", "entry", this.#title, this.#state, this.#detail, this.#bar, this.#actions);

  /** @param {Row} row */
  show({ key, title, state, detail, progress, actions }) {
    this.element.dataset.key = key;
    setText(this.#title, title);
    setText(this.#state, state);
    this.#state.className = `state ${state}`;
    setText(this.#detail, detail);
    this.#bar.hidden = progress === undefined;
    this.#bar.style.setProperty("--share", String(progress ?? 0));
    for (const [label, action] of Object.entries(actions)) {
      const button = this.#buttons.get(label) ?? this.#actions.appendChild(html("button", label.toLowerCase(), label));
      this.#buttons.set(label, button);
      button.hidden = !action;
      button.onclick = () => action && attempt(action);
    }
  }
}
