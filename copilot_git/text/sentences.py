"""The sentence splitter."""

import re

_END = re.compile(
    r"[.!?。](?=\s)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?:(?<!\betc\.)|(?=\s+[A-Z]))\s+"
    # The next item of a list starts a sentence, with or without a full stop before it.
    r"|\n(?=[ \t]*(?:[-*+]|\d+\.) )"
)


def split_sentences(text: str, *, is_edited: bool = False) -> list[str]:
    return [text[span] for span in sentence_spans(text, is_edited=is_edited)]


def sentence_spans(text: str, *, is_edited: bool = False) -> list[slice]:
    """Where each sentence stands, with its closing mark and without the space around it.

    In a chat, "no. use tabs" is two sentences. Text that `is_edited`, such as a document, starts
    its sentences with capitals, so there "approx. ten" and "wait... OK" are one each.
    """
    spans, start = [], 0
    ends = (end.end() for end in _END.finditer(text) if not (is_edited and _runs_on(end)))
    for end in (*ends, len(text)):
        piece = text[start:end]
        if piece.strip():
            spans.append(slice(end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def _runs_on(end: re.Match[str]) -> bool:
    before, after = end.string[end.start() - 1 : end.start()], end.string[end.end() : end.end() + 1]
    return end[0] != "\n" and (before in ("", " ", ".") or "a" <= after <= "z")
