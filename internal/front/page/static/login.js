// The cluster's secret: asking for it, and keeping it for the life of the tab.

import { byId, find } from "./dom.js";

const key = "brethren-secret";
const dialog = find("login", HTMLDialogElement);
const field = find("secret", HTMLInputElement);

/** @type {Promise<void> | undefined} */
let question;

export const asking = () => question !== undefined;

export const secret = () => sessionStorage.getItem(key) ?? "";

/**
 * Waits until the user gives a secret other than the refused one. Requests that fail together share one dialog.
 * @param {string} refused
 */
export async function askForSecret(refused) {
  if (secret() !== refused) return;
  question ??= new Promise((resolve) => {
    byId("login-error").textContent = refused && "That is not this cluster’s secret.";
    field.value = "";
    dialog.showModal();
    dialog.onclose = () => question && !dialog.open && dialog.showModal(); // nothing works without it
    byId("login-form").onsubmit = (event) => {
      event.preventDefault();
      sessionStorage.setItem(key, field.value.trim());
      question = undefined;
      dialog.close();
      resolve();
    };
  });
  await question;
}
