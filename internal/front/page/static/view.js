// Shows the position, and the headline of its analysis.

/** @import { Analysis } from "./analysis.js" */
/** @import { Arrow, Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Line, Step, Variant } from "./protocol.js" */
import { drawChart } from "./chart.js";
import { lostSince } from "./connection.js";
import { byId, find, setDisabled, setText } from "./dom.js";
import { count, counted, decisive, duration, forWhite, resultText, whiteShare } from "./format.js";
import { resultAt } from "./gametree.js";
import { evalOf } from "./marks.js";
import { parsePlacement } from "./placement.js";

const draws = {
  stalemate: "Draw by stalemate", insufficient_material: "Draw by insufficient material",
  fifty_moves: "Draw by the fifty-move rule", repetition: "Draw by threefold repetition",
};

/**
 * @param {Game} game
 * @param {Board} board
 * @param {{flipped: boolean, variants: Variant[]}} settings
 */
export function showPosition(game, board, { flipped, variants }) {
  const { shown, preview, tree: { variant } } = game;
  const names = variant ? variants.find(({ name }) => name === variant)?.pieces ?? {} : undefined;
  document.body.classList.toggle("large", variant !== "");
  document.body.classList.toggle("previewing", preview !== undefined);
  board.show(parsePlacement(shown.fen, variant !== ""), { flipped, moved: shown.move ?? "", names });
  find("fen", HTMLInputElement).value = shown.fen;
  find("variant", HTMLSelectElement).value = variant;
  byId("adopt").hidden = byId("leave").hidden = !preview;
  for (const id of ["first", "back"]) setDisabled(byId(id), !preview && game.at === 0);
  for (const id of ["forward", "last"]) setDisabled(byId(id), preview ? preview.played === preview.moves.length : game.node.children.length === 0);
  setDisabled(byId("undo"), game.undoable.length === 0);
  setDisabled(byId("redo"), game.redoable.length === 0);
  setText(byId("turn"), outcomeOf(shown, variant) || `${shown.white_to_move ? "White" : "Black"} to move`);
}

/**
 * @param {Step} step
 * @param {string} variant  large shogi has no checkmate: the last royal piece is captured
 */
function outcomeOf({ outcome, white_to_move }, variant) {
  if (outcome === "checkmate") return `${variant ? "" : "Checkmate: "}${white_to_move ? "Black" : "White"} has won`;
  return outcome ? draws[outcome] : "";
}

/**
 * @param {Analysis} analysis
 * @param {Game} game
 * @param {Board} board
 */
export function showAnalysis(analysis, game, board) {
  const { node, tree } = game;
  const { findings, following, watched, running } = analysis;
  const [best] = findings.lines;
  const score = node.outcome ? finalScore(node) : best ? forWhite(best.score, node.white_to_move) : evalOf(node);
  setText(byId("score"), score ? score.text : "–");
  setText(byId("state"), outcomeOf(node, tree.variant) || (score && !best && !running ? "From the game’s annotation" : describe(analysis)));
  setText(byId("go"), following ? "Stop" : "Start");
  byId("go").classList.toggle("running", following);
  setText(byId("note"), noteOn(analysis));
  setDisabled(byId("detach"), node.outcome !== undefined || watched !== undefined && running);
  byId("lines").dataset.empty = node.outcome ? "The game is over." : following || running ? "" : "Press Start to see the best lines.";
  if (score || !running) byId("gauge").style.setProperty("--share", String(whiteShare(score?.centipawns ?? 0)));
  board.showArrows(arrowsFor(findings.lines, game));
  drawChart(findings.bestByDepth, node.white_to_move);
}

/** @param {Step} step */
function finalScore(step) {
  const result = resultAt(step);
  return { text: resultText(result), centipawns: { "1-0": decisive, "0-1": -decisive, "1/2-1/2": 0, "": 0 }[result] };
}

/** @param {Analysis} analysis */
function describe({ findings: { latest, depth, horizon, earlier, done }, running }) {
  const stale = running && lostSince() !== "";
  if (!latest) return stale ? "Waiting for the coordinator…" : running ? "Starting…" : "Ready";
  if (latest.type === "waiting" && running && !stale) return `${depth > 0 ? `Depth ${depth} · ` : ""}Waiting`;
  const reached = horizon ? `Traps ${horizon} plies deep` : `Depth ${depth}`;
  if (earlier && running && !stale && latest.depth < depth) return `${reached} from an earlier search; now at depth ${latest.depth}`;
  const state = stale ? "Stale" : running ? "" : done ? "Done" : "Stopped";
  return [state, reached, `${count(latest.nodes)} nodes`, duration(latest.time_ms), latest.engine].filter(Boolean).join(" · ");
}

/**
 * Says whose search this is, why it waits, or what it makes wait.
 * @param {Analysis} analysis
 */
function noteOn({ findings: { latest }, watched, running, following, live }) {
  if (running && latest?.type === "waiting" && latest.message) return `${latest.message.replace(/^w/, "W")}.`;
  if (watched && running) return `This is search ${watched.id}. Leaving the page or the position does not stop it.`;
  if (watched) return watched.id ? `This is the result of search ${watched.id}.` : "This is a kept result.";
  const background = live.filter((search) => search.detached && search.priority === "background").length;
  if (background === 0) return "";
  const others = counted(background, "background search", "background searches");
  return following ? `${others} will go on after Stop.` : `Searching another position pauses ${others} until Stop.`;
}

/**
 * @param {Line[]} lines
 * @param {Game} game
 * @returns {Arrow[]}
 */
function arrowsFor(lines, { preview }) {
  if (preview) {
    const move = preview.steps[preview.played]?.move;
    return move ? [{ move, kind: preview.trap && preview.played === preview.line.trap?.mistake ? "mistake" : "best" }] : [];
  }
  /** @type {Arrow[]} */
  const arrows = lines.map(({ move }, index) => ({ move, kind: index === 0 ? "best" : "other" }));
  const trap = lines[0]?.trap;
  if (trap?.mistake === 1) arrows.push({ move: trap.pv[1], kind: "mistake" });
  return arrows;
}
