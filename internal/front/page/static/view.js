// Shows the game and its analysis.

/** @import { Analysis } from "./analysis.js" */
/** @import { Arrow, Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Line, Variant } from "./protocol.js" */
import { drawChart } from "./chart.js";
import { byId, find, setText } from "./dom.js";
import { count, duration, forWhite } from "./format.js";
import { parsePlacement } from "./placement.js";

/** The centipawns that multiply the gauge's odds by e. */
const gaugeSpread = 270;

/**
 * @param {Game} game
 * @param {Board} board
 * @param {{flipped: boolean, variants: Variant[]}} settings
 */
export function showPosition(game, board, { flipped, variants }) {
  const { shown, preview, variant } = game;
  const names = variant ? variants.find(({ name }) => name === variant)?.pieces ?? {} : undefined;
  document.body.classList.toggle("large", variant !== "");
  document.body.classList.toggle("previewing", preview !== undefined);
  board.show(parsePlacement(shown.fen, variant !== ""), { flipped, moved: shown.move ?? "", names });
  find("fen", HTMLInputElement).value = shown.fen;
  find("variant", HTMLSelectElement).value = variant;
  byId("adopt").hidden = byId("leave").hidden = !preview;
  const [at, steps] = preview ? [preview.played, preview.steps] : [game.at, game.steps];
  // A button that is really disabled would drop the keyboard's focus.
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", String(at === 0));
  for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", String(at === steps.length - 1));
  const [mover, other] = shown.white_to_move ? ["White", "Black"] : ["Black", "White"];
  setText(byId("turn"), { checkmate: `${other} has won`, stalemate: "Stalemate" }[game.outcome] ?? `${mover} to move`);
}

/**
 * @param {Analysis} analysis
 * @param {Game} game
 * @param {Board} board
 */
export function showAnalysis(analysis, game, board) {
  const [best] = analysis.lines;
  const score = best && forWhite(best.score, game.root.white_to_move);
  setText(byId("score"), score ? score.text : "–");
  setText(byId("state"), describe(analysis));
  setText(byId("go"), analysis.running ? "Stop" : "Start");
  byId("go").classList.toggle("running", analysis.running);
  if (score || !analysis.running) {
    byId("gauge").style.setProperty("--share", String(1 / (1 + Math.exp(-(score?.centipawns ?? 0) / gaugeSpread))));
  }
  board.showArrows(arrowsFor(analysis.lines, game));
  drawChart(analysis.bestByDepth, game.root.white_to_move);
}

/** @param {Analysis} analysis */
function describe({ latest, depth, earlier, running }) {
  if (!latest) return running ? "Starting…" : "Ready";
  if (latest.outcome) return "The game is over";
  if (latest.type === "waiting") return latest.message?.replace(/^w/, "W") ?? "Waiting…";
  let reached = earlier ? `Depth ${depth} from an earlier search; now at ${latest.depth}` : `Depth ${depth}`;
  if (latest.horizon) reached = `Traps ${latest.horizon} plies deep`;
  return `${reached} · ${count(latest.nodes)} nodes · ${duration(latest.time_ms)}`;
}

/**
 * @param {Line[]} lines
 * @param {Game} game
 * @returns {Arrow[]}
 */
function arrowsFor(lines, { preview }) {
  if (preview) {
    const move = preview.steps[preview.played + 1]?.move;
    return move ? [{ move, kind: preview.played === preview.mistake ? "mistake" : "best" }] : [];
  }
  /** @type {Arrow[]} */
  const arrows = lines.map(({ move }, index) => ({ move, kind: index === 0 ? "best" : "other" }));
  const trap = lines[0]?.trap;
  if (trap?.mistake === 1) arrows.push({ move: trap.pv[1], kind: "mistake" });
  return arrows;
}
