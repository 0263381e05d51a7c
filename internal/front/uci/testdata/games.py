"""Play whole games, with pondering, through python-chess as a real client.

usage: games.py BRETHREN OPPONENT WORKERS GAMES SECONDS INCREMENT [NODES]

With NODES, moves have that limit as well and the clocks stand still, so that a
loaded machine changes nothing. Exits with 1 on an illegal move or a loss on time.
"""

import sys
import time

import chess
import chess.engine


def play(players: dict[chess.Color, chess.engine.SimpleEngine], ours: chess.Color,
         seconds: float, increment: float, nodes: int | None) -> str:
    board, game = chess.Board(), object()
    clocks = {chess.WHITE: seconds, chess.BLACK: seconds}
    while not board.is_game_over(claim_draw=True):
        side = board.turn
        limit = chess.engine.Limit(white_clock=clocks[chess.WHITE], black_clock=clocks[chess.BLACK],
                                   white_inc=increment, black_inc=increment)
        if nodes and side == ours:
            limit.nodes = nodes
        elif nodes:
            limit = chess.engine.Limit(depth=2)
        if not board.move_stack or len(board.move_stack) == 1:
            players[side].ping()
        began = time.monotonic()
        result = players[side].play(board, limit, game=game, ponder=side == ours, info=chess.engine.INFO_PV)
        if not nodes:
            clocks[side] -= time.monotonic() - began
            if clocks[side] < 0:
                return "LOST ON TIME" if side == ours else "won on time"
            clocks[side] += increment
        if result.move is None or result.move not in board.legal_moves:
            return f"ILLEGAL {result.move} in {board.fen()}"
        board.push(result.move)
    outcome = board.outcome(claim_draw=True)
    assert outcome is not None
    return {None: "drew", ours: "won", not ours: "lost"}[outcome.winner] + f" in {board.fullmove_number} moves"


def main(brethren: str, opponent: str, workers: str, games: str, seconds: str, increment: str, nodes: str = "") -> int:
    faults = 0
    with chess.engine.SimpleEngine.popen_uci(brethren, timeout=60) as us, \
            chess.engine.SimpleEngine.popen_uci(opponent, timeout=60) as them:
        us.configure({"Workers": int(workers), "Hash": 8})
        for number in range(int(games)):
            ours = number % 2 == 0
            verdict = play({ours: us, not ours: them}, ours, float(seconds), float(increment), int(nodes) if nodes else None)
            faults += verdict.startswith(("LOST ON", "ILLEGAL"))
            print(f"game {number + 1}: {verdict}", flush=True)
    print(f"{faults} faults")
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
