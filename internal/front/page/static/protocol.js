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
 * @property {string} fen
 * @property {number} depth
 * @property {number} time_ms
 * @property {number} nodes
 * @property {number} nps
 * @property {Line[] | null} lines
 * @property {string} [engine]
 * @property {number} [horizon]
 * @property {string} [message]
 * @property {string} [error]
 */
/** @typedef {{fen?: string, moves?: string[], chess960?: boolean, variant?: string}} Position */
/** @typedef {{multipv: number, time_ms?: number, infinite?: boolean, swindle?: string, mistakes?: string}} Options */
/** @typedef {Position & Options & {engine?: string, detach?: boolean, resume?: Report, continue?: boolean}} SearchRequest */

/** @typedef {{move: string, san: string}} Move */
/** @typedef {"checkmate" | "stalemate" | "insufficient_material" | "fifty_moves" | "repetition"} Outcome */
/** @typedef {{fen: string, white_to_move: boolean, move_number: number, outcome?: Outcome} & Partial<Move>} Step  a position, and the move to it */
/** @typedef {{positions: Step[], legal: Move[], chess960: boolean}} Replay */
/** @typedef {{name: string, title: string, pieces?: Record<string, string>}} Variant */

/** @typedef {{name: string, value: string}} Tag */
/** @typedef {Step & {parent: number, nags?: number[], comments_before?: string[], comments?: string[]}} GameNode */
/** @typedef {{variant: string, chess960: boolean, tags: Tag[], result: string, nodes: GameNode[]}} ParsedGame */
/** @typedef {{white: string, black: string, event: string, date: string, result: string}} Heading */
/** @typedef {{games: Heading[], game: ParsedGame & {warnings: string[]}}} Games */

/**
 * @typedef {object} Summary  a search in a list
 * @property {string} id
 * @property {"waiting" | "running" | "done" | "failed"} state
 * @property {"background" | "interactive" | "game"} priority
 * @property {boolean} detached
 * @property {string} started
 * @property {string} [client]
 * @property {string} [engine]
 * @property {boolean} [restricted]  to some of the moves
 * @property {boolean} [conditional]  its scores rest on more than its FEN
 * @property {string} fen
 * @property {string} [variant]
 * @property {boolean} white_to_move
 * @property {number} move_number
 * @property {number} depth
 * @property {number} time_ms
 * @property {Line} [best]
 * @property {string} [file_name]
 * @property {{done: number, total: number, warning?: string}} [file]
 */
/** @typedef {{name: string, threads: number, state: string, reason?: string, nps: number, busy: number}} Worker */
/** @typedef {{nps: number, workers: Worker[] | null, searches: Summary[] | null, problem?: string}} Status */
/** @typedef {{san: string[] | null, depth: number, moves?: number, solved?: number, workers?: string[]}} SplitNode */
/** @typedef {{depth: number, nodes: SplitNode[] | null}} SplitTree */
/**
 * @typedef {object} KeptResult
 * @property {number} id
 * @property {string} kept
 * @property {Position & {contempt?: number, searchmoves?: string[], exclude?: string[]}} request
 * @property {Report} report
 * @property {boolean} white_to_move
 * @property {number} move_number
 */

/** @typedef {{state: Summary["state"], message?: string, moves?: string[], positions: number, time_ms: number}} Growth */
/** @typedef {{name: string, fen: string, chess960?: boolean, variant?: string, positions: number, engines?: string[], growth: Growth}} TreeSummary */
/** @typedef {Move & {score?: Score, positions: number, pv_san?: string[]}} TreeMove */
/** @typedef {{positions: number, at_least?: boolean, moves: TreeMove[]}} TreePosition */

export {};
