// The search's options, which the browser remembers.

/** @import { Options } from "./protocol.js" */
import { byId, find, setText } from "./dom.js";

const storageKey = "brethren-options";
const menus = ["multipv", "time", "swindle", "mistakes"].map((id) => find(id, HTMLSelectElement));

/** @type {Record<string, string>} */
const meanings = {
  safe: "Safe sets traps that risk nothing: of the moves that draw or win after one mistake, it takes the best against best play.",
  bold: "Bold plays for a win: of the moves that win after one mistake, it takes the best against best play. It may throw away a draw.",
  model: "Model takes the move that scores best on average, against an opponent who makes small errors more often than large ones.",
  plausible: "The mistake must be a reply that looks good at a glance.",
  any: "The mistake may be any reply.",
};

/**
 * @param {string} variant
 * @returns {Options}
 */
export function readOptions(variant) {
  const [multipv, time, swindle, mistakes] = menus.map((menu) => menu.value);
  return {
    multipv: Number(multipv),
    ...(time === "0" ? { infinite: true } : { time_ms: Number(time) }),
    ...(!variant && swindle !== "off" && { swindle, mistakes }),
  };
}

/** @param {() => void} changed */
export function connectOptions(changed) {
  const saved = localStorage.getItem(storageKey)?.split(",") ?? [];
  menus.forEach((menu, index) => {
    if ([...menu.options].some((option) => option.value === saved[index])) menu.value = saved[index];
  });
  explain();
  byId("options").onchange = () => {
    explain();
    changed();
    localStorage.setItem(storageKey, menus.map((menu) => menu.value).join());
  };
}

function explain() {
  const { multipv, swindle, mistakes = "" } = readOptions("");
  byId("mistakes-label").hidden = !swindle;
  setText(byId("swindle-meaning"), swindle ? `${meanings[swindle]} ${meanings[mistakes]}` : "");
  byId("lines").style.setProperty("--lines", String(multipv));
}
