// Files and the clipboard.

import { pick } from "./dialog.js";
import { html } from "./dom.js";

const encodings = {
  "windows-1252": "Western European", "windows-1250": "Central European", "windows-1251": "Cyrillic",
  "windows-1253": "Greek", "windows-1254": "Turkish", "utf-8": "UTF-8, with some damage",
};

/**
 * Connects a hidden file input to the button that opens it.
 * @param {HTMLElement} button
 * @param {HTMLInputElement} input
 * @param {(file: File) => void} take
 */
export function onFile(button, input, take) {
  button.onclick = () => input.click();
  input.onchange = () => {
    const file = input.files?.[0];
    input.value = ""; // so that the same file can be chosen again
    if (file) take(file);
  };
}

/**
 * Reads a file as UTF-8, or as its byte order mark says. If that fails, the user picks the encoding by a sample.
 * @param {Blob} file
 * @returns {Promise<string | undefined>} nothing if the user cancels
 */
export async function readText(file) {
  const text = await decode(file, "utf-8");
  if (!text.includes("\ufffd")) return text;
  const texts = await Promise.all(Object.keys(encodings).map((encoding) => decode(file, encoding)));
  const sample = (/** @type {string} */ decoded) => decoded.match(/.{0,25}[^\0-\x7f].{0,25}/)?.[0] ?? "";
  const choices = Object.values(encodings).map((label, index) => ({ label, detail: sample(texts[index]) }));
  return texts[await pick("This file is not UTF-8. Which of these reads right?", choices) ?? -1];
}

/** @type {(file: Blob, encoding: string) => Promise<string>} */
const decode = (file, encoding) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(String(reader.result));
  reader.onerror = () => reject(reader.error);
  reader.readAsText(file, encoding);
});

/**
 * @param {Blob} content
 * @param {string} name
 */
export function download(content, name) {
  const link = html("a");
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * Copies text. A page served over plain HTTP on a LAN has no navigator.clipboard, so this uses the copy command.
 * @param {string} text
 */
export function copy(text) {
  let copied = false;
  const write = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
    copied = true;
  };
  const focused = document.activeElement;
  const field = html("textarea", "offscreen", text); // Safari copies only while something is selected
  field.readOnly = true;
  field.addEventListener("copy", write);
  document.body.append(field);
  field.select();
  document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
  if (!copied) throw new Error("The browser does not let this page copy.");
}
