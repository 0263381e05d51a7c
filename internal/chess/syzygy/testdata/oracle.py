"""Prints python-chess's WDL and DTZ for each FEN on standard input."""

import sys

import chess
import chess.syzygy


def main(folder: str) -> None:
    with chess.syzygy.open_tablebase(folder) as tables:
        for fen in sys.stdin:
            board = chess.Board(fen)
            print(tables.probe_wdl(board), tables.probe_dtz(board))


if __name__ == "__main__":
    main(sys.argv[1])
