// The score by depth, from White's side. A hollow point is a change of best move.

/** @import { Line } from "./protocol.js" */
import { find, svg } from "./dom.js";
import { forWhite, pawns } from "./format.js";

const chart = find("chart", SVGSVGElement);
const plot = { left: 36, right: 310, top: 8, bottom: 108 };
const gridSteps = [10, 20, 50, 100, 200, 500];

/**
 * @param {Map<number, Line>} bestByDepth
 * @param {boolean} whiteToMove
 */
export function drawChart(bestByDepth, whiteToMove) {
  const points = [...bestByDepth].sort(([a], [b]) => a - b)
    .map(([depth, line]) => ({ depth, move: line.san[0], ...forWhite(line.score, whiteToMove) }));
  const values = points.some((point) => point.centipawns !== 0) ? points.map((point) => point.centipawns) : [-50, 50];
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const step = gridSteps.find((size) => most - least <= 4 * size) ?? 500;
  const low = Math.floor(least / step) * step;
  const high = Math.max(low + step, Math.ceil(most / step) * step);
  const deepest = Math.max(10, points.at(-1)?.depth ?? 0);
  const x = (/** @type {number} */ depth) => plot.left + 6 + (plot.right - plot.left - 6) * (depth - 1) / (deepest - 1);
  const y = (/** @type {number} */ value) => plot.bottom - (plot.bottom - plot.top) * (value - low) / (high - low);

  const parts = [];
  for (let value = low; value <= high; value += step) {
    parts.push(
      svg("line", { class: value === 0 ? "zero" : "", x1: plot.left, x2: plot.right, y1: y(value), y2: y(value) }),
      svg("text", { x: plot.left - 5, y: y(value) + 4, "text-anchor": "end" }, pawns(value, step < 100 ? 1 : 0)),
    );
  }
  const stride = Math.ceil(deepest / 10);
  for (let depth = stride; depth <= deepest; depth += stride) {
    parts.push(svg("text", { x: x(depth), y: plot.bottom + 17, "text-anchor": "middle" }, String(depth)));
  }
  const last = points.at(-1);
  if (last) {
    const path = points.map((point) => `${x(point.depth)},${y(point.centipawns)}`).join(" ");
    parts.push(svg("polygon", { points: `${x(points[0].depth)},${y(0)} ${path} ${x(last.depth)},${y(0)}` }), svg("polyline", { points: path }));
  }
  chart.replaceChildren(...parts, ...points.map(({ depth, move, text, centipawns }, index) => {
    const changed = index > 0 && move !== points[index - 1].move;
    const dot = { class: changed ? "changed" : "", cx: x(depth), cy: y(centipawns), r: changed ? 3.2 : 2 };
    return svg("circle", dot, svg("title", {}, `Depth ${depth}: ${move} ${text}`));
  }));
  chart.setAttribute("aria-label", last ? `Score by depth: ${last.text} at depth ${last.depth}` : "Score by depth: none yet");
}
