"""Real data that can be made from its rules."""

from collections.abc import Iterator
from functools import cache

Board = tuple[int, ...]

BLANK, CROSS, NOUGHT = 0, 1, 2
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


@cache
def tic_tac_toe() -> tuple[tuple[Board, int], ...]:
    """The 958 boards on which a game can end when x moves first, each with 1 where x has won."""
    ended: list[Board] = []
    boards: set[Board] = {(BLANK,) * 9}
    for player in (CROSS, NOUGHT) * 4 + (CROSS,):
        boards = {after for board in boards for after in _moves(board, player)}
        over = {board for board in boards if _has_won(board, player) or BLANK not in board}
        ended += over
        boards -= over
    return tuple((board, int(_has_won(board, CROSS))) for board in sorted(ended))


def _moves(board: Board, player: int) -> Iterator[Board]:
    return ((*board[:cell], player, *board[cell + 1 :]) for cell in range(9) if board[cell] == BLANK)


def _has_won(board: Board, player: int) -> bool:
    return any(board[a] == board[b] == board[c] == player for a, b, c in LINES)
