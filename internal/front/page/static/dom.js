// Making and finding elements. Strings always go in as text, never as markup.

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export const byId = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function html(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * Leaves unchanged text alone, so that a selection, a click or a screen reader is not disturbed.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Grows or shrinks a list of views. Those that stay keep their focus.
 * @template {{element: Element}} View
 * @param {View[]} views
 * @param {number} length
 * @param {Element} parent
 * @param {(index: number) => View} make
 */
export function resize(views, length, parent, make) {
  for (const view of views.splice(length)) view.element.remove();
  while (views.length < length) {
    const view = make(views.length);
    views.push(view);
    parent.append(view.element);
  }
}

/**
 * Marks a button as disabled. One that is really disabled would drop the keyboard's focus.
 * @param {HTMLElement} button
 * @param {boolean} disabled
 */
export function setDisabled(button, disabled) {
  button.setAttribute("aria-disabled", String(disabled));
}

/**
 * Scrolls a list, and nothing else, until an item shows. scrollIntoView would take a phone's screen away from the board.
 * @param {Element} item
 * @param {Element} list
 */
export function reveal(item, list) {
  const [view, box] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  list.scrollTop += Math.min(0, box.top - view.top) + Math.max(0, box.bottom - view.bottom);
  list.scrollLeft += Math.min(0, box.left - view.left) + Math.max(0, box.right - view.right);
}
