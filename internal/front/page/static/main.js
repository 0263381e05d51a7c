// Connects the page's controls to the game and its analysis.

/** @import { Options, Variant } from "./protocol.js" */
import { Analysis } from "./analysis.js";
import * as api from "./api.js";
import { Board } from "./board.js";
import { startShortcuts, startTheme, warn } from "./shell.js";
import { watchCluster } from "./cluster.js";
import { byId, find } from "./dom.js";
import { Game } from "./game.js";
import { Lines } from "./lines.js";
import { MoveList } from "./movelist.js";
import { Picker } from "./picker.js";
import { showAnalysis, showPosition } from "./view.js";

const game = new Game();
const board = new Board();
const picker = new Picker(board, (move) => act(() => game.play([move])));
const moves = new MoveList(byId("moves"), (played) => act(() => game.goTo(played)));
const lines = new Lines((pv, played, mistake) => act(() => game.showLine(pv, played, mistake)));
const analysis = new Analysis(drawAnalysis, warn);
const settings = { flipped: false, variants: /** @type {Variant[]} */ ([]) };

/** Between Start and Stop, each new position is searched. */
let following = false;
let analysed = "";
let actions = Promise.resolve();

/**
 * Changes the game and shows it. Changes wait their turn, so fast keys cannot overtake each other.
 * @param {() => unknown} change
 */
function act(change) {
  actions = actions.then(async () => {
    await change();
    warn("");
    const position = JSON.stringify(game.position);
    if (position !== analysed) restart();
    analysed = position;
    showPosition(game, board, settings);
    picker.offer(game.legal);
    moves.show(game.steps[0], game.steps.slice(1).map((step) => step.san ?? ""), { played: game.at });
    drawAnalysis();
  }).catch(warn);
}

function drawAnalysis() {
  lines.show(analysis.lines, game);
  showAnalysis(analysis, game, board);
}

function restart() {
  if (following) analysis.start({ ...game.position, ...options() });
  else analysis.clear();
}

/** @param {string} id */
const choice = (id) => find(id, HTMLSelectElement).value;

/** @returns {Options} */
function options() {
  const time = Number(choice("time"));
  const swindling = !game.variant && choice("swindle") !== "off";
  return {
    multipv: Number(choice("multipv")),
    ...(time > 0 ? { time_ms: time } : { infinite: true }),
    ...(swindling && { swindle: choice("swindle"), mistakes: choice("mistakes") }),
  };
}

/**
 * Takes a FEN, moves from the shown position, or a whole game.
 * @param {string} text
 */
async function load(text) {
  const board = text.match(/^([^\s/"{]+\/){3,}[^\s/]+\s+[wb]\b/)?.[0];
  if (board) return game.load({ fen: text, variant: board.includes(",") ? game.variant : "" });
  const isGame = /^[[{;%]|^1\s*\.(?!\.)/.test(text) && !game.variant || text.startsWith("[");
  if (isGame) return game.load({ pgn: text });
  return game.play(text.replace(/(^|\s)\d+[.…]+/g, " ").trim().split(/\s+/));
}

function connectPaste() {
  const field = find("paste", HTMLTextAreaElement);
  const form = find("load", HTMLFormElement);
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = field.value.trim();
    if (!typed) return;
    act(async () => {
      await load(typed);
      if (field.value.trim() === typed) field.value = "";
    });
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    form.requestSubmit();
  };
  addEventListener("paste", ({ target, clipboardData }) => {
    const text = clipboardData?.getData("text").trim();
    if (text && !(target instanceof Element && target.closest("input, textarea"))) act(() => load(text));
  });
}

function connectControls() {
  const changes = {
    first: () => game.step(-Infinity),
    back: () => game.step(-1),
    forward: () => game.step(1),
    last: () => game.step(Infinity),
    adopt: () => game.play([]),
    leave: () => game.goTo(game.at),
    reset: () => game.load({ variant: game.variant }),
    flip: () => { settings.flipped = !settings.flipped; },
  };
  for (const [id, change] of Object.entries(changes)) byId(id).onclick = () => act(change);
  byId("variant").onchange = () => act(() => game.load({ variant: choice("variant") }));
  byId("zoom").onclick = () => byId("zoom").setAttribute("aria-pressed", String(byId("table").classList.toggle("zoomed")));
  byId("go").onclick = () => {
    following = !analysis.running;
    if (following) act(restart);
    else analysis.stop().catch(warn);
  };
  byId("options").onchange = () => {
    byId("mistakes-label").hidden = choice("swindle") === "off";
    if (analysis.running) act(restart);
  };
}

startTheme();
startShortcuts();
connectControls();
connectPaste();
act(async () => {
  settings.variants = await api.variants();
  byId("variant").append(...settings.variants.map(({ name, title }) => new Option(title, name === "chess" ? "" : name)));
  await game.load({});
});
watchCluster(() => analysis.id);
