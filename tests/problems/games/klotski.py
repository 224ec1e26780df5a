"""Klotski: slide the big block to the bottom. Blocks of one shape are interchangeable."""

from statesearch import Space

# Letters name the blocks, and A is the big one.
BOARDS = {
    "small": "AAB AAC DE. F..",
    "large": "BAAC BAAC DEEF DGHF I..J",
}


def cells(block):
    r, c, h, w = block
    return {(r + i, c + j) for i in range(h) for j in range(w)}


def make(size):
    rows = BOARDS[size].split()
    spots = {}
    for r, row in enumerate(rows):
        for c, ch in enumerate(row):
            spots.setdefault(ch, []).append((r, c))
    board = set().union(*spots.values())
    del spots["."]
    start = frozenset(
        (*s[0], s[-1][0] - s[0][0] + 1, s[-1][1] - s[0][1] + 1) for s in spots.values()
    )

    def slides(blocks):
        empty = board.copy()
        for block in blocks:
            empty -= cells(block)
        for block in blocks:
            r, c, h, w = block
            room = empty | cells(block)
            for moved in (r - 1, c, h, w), (r + 1, c, h, w), (r, c - 1, h, w), (r, c + 1, h, w):
                if cells(moved) <= room:
                    yield blocks - {block} | {moved}, 1

    return Space([start], slides, lambda blocks: (len(rows) - 2, 1, 2, 2) in blocks)
