// Reads the pieces of a FEN, and the squares of a move.

/** @typedef {{code: string, white: boolean, tile: boolean}} Piece  a tile is a shogi piece */
/** @typedef {{files: number, ranks: number, pieces: Map<string, Piece>}} Placement */

/** @type {(file: number, rank: number) => string} */
export const squareName = (file, rank) => String.fromCharCode(97 + file) + (rank + 1);

/** @param {string} square */
export const coordinates = (square) => ({ file: square.charCodeAt(0) - 97, rank: Number(square.slice(1)) - 1 });

/**
 * The squares that a move visits: two, or three for a lion's double move.
 * @param {string} move
 * @returns {string[]}
 */
export const pathOf = (move) => move.replace(/,[a-z]\d+/, "").match(/[a-z]\d+/g) ?? [];

/**
 * @param {string} fen
 * @param {boolean} tiles  in large shogi's notation, where commas split a rank
 * @returns {Placement}
 */
export function parsePlacement(fen, tiles) {
  const rows = fen.split(" ")[0].split("/").reverse();
  const pieces = new Map();
  let file = 0;
  rows.forEach((row, rank) => {
    file = 0;
    for (const item of row.split(tiles ? "," : "")) {
      if (/^\d+$/.test(item)) {
        file += Number(item);
      } else {
        const code = tiles ? item.replace(/^v/, "") : item.toUpperCase();
        pieces.set(squareName(file++, rank), { code, white: code === item, tile: tiles });
      }
    }
  });
  return { files: file, ranks: rows.length, pieces };
}
