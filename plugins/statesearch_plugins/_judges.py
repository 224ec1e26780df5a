"""What the four grid plugins share: the judges' formats, and budgets that compile."""

from statesearch import Grid


def baekjoon_text(rows: list[list[int]], *numbers: int) -> str:
    """The size and the numbers on one line, then rows of digits."""
    header = " ".join(map(str, (len(rows), len(rows[0]), *numbers)))
    return "\n".join([header, *("".join(map(str, row)) for row in rows)]) + "\n"


def leetcode_text(rows: list[list[int]], number: int) -> str:
    """A JSON grid on one line, and the number on the next."""
    return f"{rows}\n{number}\n".replace(" ", "")


def fitted(budget: int, grid: Grid) -> int:
    """The budget; or, if it is too large for compiled code, one that no path can use up either."""
    return budget if budget < 2**62 else grid.rows * grid.cols + 1
