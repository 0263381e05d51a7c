// Builds the page's parts and connects them.

/** @import { Variant } from "./protocol.js" */
import { Analysis } from "./analysis.js";
import { Annotations } from "./annotations.js";
import * as api from "./api.js";
import { Board } from "./board.js";
import { watchCluster } from "./cluster.js";
import { byId } from "./dom.js";
import { Game } from "./game.js";
import { Graph } from "./graph.js";
import { retrying } from "./http.js";
import { pressing, startShortcuts } from "./keys.js";
import { findLegalMoves } from "./legal.js";
import { Lines } from "./lines.js";
import { Loader } from "./loader.js";
import { Notation } from "./notation.js";
import { connectOptions, readOptions } from "./options.js";
import { Picker } from "./picker.js";
import { Searches } from "./searches.js";
import { Session } from "./session.js";
import { connectSharing } from "./share.js";
import { attempt, inform, onClick, startTabs, startTheme, warn } from "./shell.js";
import { Trees } from "./trees.js";
import { showAnalysis, showPosition } from "./view.js";
import { Zoom } from "./zoom.js";

const settings = { flipped: false, variants: /** @type {Variant[]} */ ([]) };
const game = new Game(showGame);
const analysis = new Analysis(showFindings);
const session = new Session(game);
const loader = new Loader(game);
const board = new Board();
const picker = new Picker(board, (move) => loader.inTurn(() => game.play([move])));
const zoom = new Zoom(board);
const notation = new Notation(game);
const graph = new Graph(game);
const trees = new Trees(game, loader);
const lines = new Lines((line, choice) => attempt(() => game.showLine(line, choice)));

function showGame() {
  const { tree: { variant, chess960 }, node, shown, position } = game;
  session.save();
  showPosition(game, board, settings);
  zoom.show({ variant, fen: shown.fen, move: shown.move ?? "" });
  findLegalMoves({ variant, chess960, fen: shown.fen }, (legal, isNew) => picker.offer(legal, isNew));
  picker.refresh();
  graph.show(); // first, since it takes room from the moves, which then scroll to the current one
  notation.show();
  trees.show();
  analysis.aim({ position, fen: node.fen, repetitions: game.repetitions, over: node.outcome !== undefined, options: readOptions(variant) });
  showFindings();
}

function showFindings() {
  lines.show(analysis.findings.lines, game);
  showAnalysis(analysis, game, board);
}

onClick({
  first: () => game.step(-Infinity),
  back: () => game.step(-1),
  forward: () => game.step(1),
  last: () => game.step(Infinity),
  adopt: () => game.play([]),
  leave: () => game.goTo(game.at),
  undo: () => game.undo(),
  redo: () => game.redo(),
  go: () => (analysis.following ? analysis.stop() : analysis.start()),
  flip: () => {
    settings.flipped = !settings.flipped;
    showGame();
  },
  detach: async () => {
    await analysis.detach();
    inform("The search now runs until you stop it, under Searches. You can close the page.");
  },
});
startShortcuts({
  ArrowLeft: pressing("back"), ArrowRight: pressing("forward"), Home: pressing("first"), End: pressing("last"),
  ArrowUp: () => game.switchVariation(-1), ArrowDown: () => game.switchVariation(1),
  Escape: pressing("leave"), " ": pressing("go"), f: pressing("flip"),
  "Ctrl+z": pressing("undo"), "Ctrl+Shift+z": pressing("redo"), "Ctrl+y": pressing("redo"),
});
startTheme();
startTabs();
connectOptions(showGame);
connectSharing(game);
session.start();
watchCluster(analysis, showFindings);
new Searches(game, analysis);
new Annotations(game, loader);

retrying(api.variants).then((variants) => {
  settings.variants = variants;
  byId("variant").replaceChildren(...variants.map(({ name, title }) => new Option(title, name === "chess" ? "" : name)));
  showGame();
}, warn);
