// Copying and downloading the position and the game.

/** @import { Game } from "./game.js" */
/** @import { GameTree } from "./gametree.js" */
import { fragmentOf } from "./address.js";
import { copy, download } from "./files.js";
import { tagOf } from "./gametree.js";
import { exportPGN } from "./pgn.js";
import { inform, onClick } from "./shell.js";

/** @param {GameTree} tree */
export function pgnFile(tree) {
  const players = [tagOf(tree, "White"), tagOf(tree, "Black")].map((name) => name.split(",")[0].replace(/[^\p{L}\p{N}]+/gu, "_"));
  return new File([exportPGN(tree)], `${players.filter(Boolean).join("-") || "game"}.pgn`);
}

/** @param {Game} game */
export function connectSharing(game) {
  /** @type {(what: string, text: string) => void} */
  const copyAndTell = (what, text) => {
    copy(text);
    inform(`The ${what} is copied.`);
  };
  onClick({
    "copy-fen": () => copyAndTell("FEN", game.shown.fen),
    "copy-pgn": () => copyAndTell("PGN", exportPGN(game.tree)),
    "copy-link": () => copyAndTell("link", new URL(fragmentOf(game.place), location.href).href),
    download: () => {
      const file = pgnFile(game.tree);
      download(file, file.name);
    },
  });
}
