// The objects of /api/v1, as far as the page reads them.

/** @typedef {{cp?: number, mate?: number}} Score  for the side to move */
/** @typedef {{pv: string[], san: string[], mistake: number}} Trap */
/**
 * @typedef {object} Line
 * @property {string} move
 * @property {Score} score
 * @property {string[]} pv
 * @property {string[]} san
 * @property {Score} [e0]
 * @property {Score} [e1]
 * @property {Trap} [trap]
 */
/**
 * @typedef {object} Report
 * @property {"waiting" | "earlier" | "update" | "iteration" | "warning" | "result"} type
 * @property {number} depth
 * @property {number} time_ms
 * @property {number} nodes
 * @property {number} nps
 * @property {Line[] | null} lines
 * @property {string} [outcome]
 * @property {number} [horizon]
 * @property {string} [message]
 * @property {string} [error]
 */
/** @typedef {{fen?: string, moves?: string[], chess960?: boolean, variant?: string}} Position */
/** @typedef {{multipv: number, time_ms?: number, infinite?: boolean, swindle?: string, mistakes?: string}} Options */
/** @typedef {{move: string, san: string}} Move */
/** @typedef {{fen: string, white_to_move: boolean, move_number: number} & Partial<Move>} Step  a position, and the move to it */
/** @typedef {{positions: Step[], legal: Move[] | null, outcome?: string, chess960?: boolean}} Replay */
/** @typedef {{name: string, title: string, pieces?: Record<string, string>}} Variant */
/** @typedef {{name: string, threads: number, state: string, reason?: string, nps: number, busy: number}} Worker */
/** @typedef {{nps: number, workers: Worker[] | null, searches: {id: string, state: string, file?: object}[] | null}} Status */
/** @typedef {{san: string[] | null, depth: number, moves?: number, solved?: number, workers?: string[]}} TreeNode */
/** @typedef {{depth: number, nodes: TreeNode[] | null}} Tree */

export {};
