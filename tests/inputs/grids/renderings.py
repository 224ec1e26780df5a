"""Strategies that write cases as people and programs do."""

import json

from hypothesis import strategies as st

LISTS = [
    ("", "[", "]", ""),
    ("", "(", ")", ""),
    ("np.array(", "[", "]", ", dtype=int)"),
    ("new int[][] ", "{", "}", ""),
    ("new int[,]", "{", "}", ""),
    ("[][]int", "{", "}", ""),
]


@st.composite
def cases(draw):
    """A grid as a list of rows, and a budget."""
    width = draw(st.integers(1, 5))
    row = st.lists(st.integers(0, 1), min_size=width, max_size=width)
    return draw(st.lists(row, min_size=1, max_size=5)), draw(
        st.sampled_from([0, 1, 2, 10, 11, 345])
    )


@st.composite
def nested(draw, rows):
    before, left, right, after = draw(st.sampled_from(LISTS))
    comma = draw(st.sampled_from([",", ", ", " , ", ",\n  "]))
    last = draw(st.sampled_from(["", ","]))
    between = draw(st.sampled_from([",", ", ", ",\n "]))
    inner = between.join(left + comma.join(map(str, row)) + last + right for row in rows)
    return before + left + inner + last + right + after


@st.composite
def plain(draw, rows):
    mark = draw(st.sampled_from(["", " ", "  ", "\t", ",", ", ", ";", "\xa0"]))
    edge = draw(st.sampled_from(["", " "]))
    return "\n".join(edge + mark.join(map(str, row)) + edge for row in rows)


@st.composite
def certain(draw, rows, k):
    """One case, in a form that has a single meaning whatever the grid."""
    size, grid = f"{len(rows)} {len(rows[0])}", draw(nested(rows))
    name = draw(st.sampled_from(["k = ", "K=", "k: ", "int k = ", "k := ", "k =\n"]))
    declared = draw(st.sampled_from(["grid = ", "GRID =\n", "int[][] grid = ", "const grid = "]))
    parting = draw(st.sampled_from([", ", "\n", ";\n", "\n\n"]))
    forms = [
        f"{size} {k}\n{draw(plain(rows))}",
        f"{grid}{parting}{k}",
        f"{declared}{grid}{parting}{name}{k}",
        f"{name}{k}{parting}{declared}{grid}",
        json.dumps({"k": k, "grid": rows}, indent=draw(st.sampled_from([None, 1]))),
        json.dumps({"input": {"grid": rows, "k": k}, "output": 1}),
    ]
    if len(rows) > 1 and rows[0] not in ([1, 1], [1, 1, 1]):
        forms.append(f"{draw(plain(rows))}\n{name}{k}")
    return draw(st.sampled_from(forms))


@st.composite
def dressed(draw, bodies):
    """The bytes of a file of these cases, with labels, comment marks and an encoding."""
    above = draw(
        st.sampled_from(["", "Input: ", "Example 1:\nInput:\n", "예제 입력 1\n", "Maze é\n"])
    )
    below = draw(
        st.sampled_from(["", "\nOutput: 1", "\n\nExpected\n10", "\nans: 0\nExplanation: k = 1 0 1"])
    )
    text = "\n\n".join(above + body + below for body in bodies)
    mark = draw(st.sampled_from(["", "", "# ", "// ", " * ", "> "]))
    text = "\n".join(mark + line for line in text.split("\n"))
    text = draw(st.sampled_from(["%s", "%s\n", "\n\n%s\n\n", "```\n%s\n```", "/*\n%s\n*/"])) % text
    text = text.replace("\n", draw(st.sampled_from(["\n", "\r\n", "\r"])))
    legacy = ["cp1252"] if "예" not in text else ["cp949"] if "\xa0" not in text else []
    return text.encode(
        draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", *legacy]))
    )
