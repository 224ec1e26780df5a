"""The labels that introduce an input or its answer, such as `Input:` and `예제 출력 1`."""

from __future__ import annotations

import re
from typing import NamedTuple

_WORDS = {
    "input": (
        "input inputs stdin 입력 입력값 输入 輸入 输入样例 样例输入 入力 入力例"
        " ввод entrada eingabe"
    ),
    "answer": (
        "output outputs expected expect answer answers ans result stdout"
        " 출력 정답 답 결과 기댓값 输出 輸出 答案 预期结果 输出样例 样例输出 出力 出力例"
        " вывод ответ выходные salida ausgabe"
    ),
    "explanation": "explanation explain constraints 설명 제한 解释 解釋 説明",
    "note": "note notes hint 힌트 说明 提示",
    "case": "example sample case test testcase 예제 예시 반례 테스트 示例 样例 пример",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_QUALIFIERS = frozenset({"your", "my", "correct", "actual", "the", "final", "standard"})
_FILLERS = frozenset({"copy", "복사", "data", "данные", "value", "is"})

_START = re.compile(r"[ \t*_`\[<(【=-]{0,40}+")  # the `**` before `Input` in `**Input:**`
_PIECE = re.compile(r"[ \t*_#-]{0,4}+(?:([^\W\d_]{1,12}+)|([0-9]{1,2}+))")  # a word or an ordinal
# The `:**` after it, or the end of the line.
_END = re.compile(r"[ \t*_`#\[\]>)】.-]{0,40}+(?:(?:==++[ \t]*+)?(?=\n|\Z)|(:=?|=>?|→)[*_]*+)")
_ORDINAL = re.compile(r"[ \t]*+[1-9][0-9]?[ \t]*+(?=\n|\Z)")  # the 2 of `Example: 2`
# The space in `ans 16`.
_ANSWER = re.compile(r"[ \t]++(?=(?:-?[0-9]++|[Tt]rue|[Ff]alse)[ \t]*+(?:\n|\Z))")


class LabelMatch(NamedTuple):
    """A label's kind, the word that decided the kind, and where the rest of its line begins."""

    kind: str
    word: str
    end: int


def label_at(text: str, pos: int) -> LabelMatch | None:
    """The label that begins at `pos`: a few known words, then a colon or the end of the line."""
    kind, word, names_case, numbered = "", "", False, False
    if start := _START.match(text, pos):
        pos = start.end()
    for _ in range(6):
        piece = _PIECE.match(text, pos)
        if piece is None:
            return None
        current, pos = (piece[1] or "").lower(), piece.end()
        if current in _KINDS:
            if kind in ("", "case"):  # "Sample Output" is an answer, and so is "Output sample"
                kind, word = _KINDS[current], current
                names_case |= kind == "case"
        elif not current:  # digits: one ordinal is allowed, but more could be a row
            if not kind or numbered or (kind != "case" and piece[2][:-1] == "0"):
                return None
            numbered = True
        elif current not in _QUALIFIERS and not (kind and current in _FILLERS):
            return None
        if kind and (end := _END.match(text, pos)):
            ordinal = _ORDINAL.match(text, end.end()) if kind == "case" and not numbered else None
            return LabelMatch(kind, word, (ordinal or end).end())
        # "ans 16" gives an answer, but in "Sample Output 1" the 1 is an ordinal.
        if kind == "answer" and not names_case and (answer := _ANSWER.match(text, pos)):
            return LabelMatch(kind, word, answer.end())
    return None


def announces_answer(comment: str) -> bool:
    """Whether a comment after some data, such as `// Output:`, says that the answer is below."""
    text = comment.rstrip().lstrip("#/")
    label = label_at(text, 0) if text.endswith(":") else None
    return label is not None and (label.kind, label.end) == ("answer", len(text))
