"""The English stemmer. It is Whoosh's, so the prompt hook does not import this module."""

import warnings
from collections.abc import Callable

# Without bytecode, Whoosh prints SyntaxWarnings on Python 3.12 and later.
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    from whoosh.lang import porter2

stem: Callable[[str], str] = porter2.stem

_BASE_FORMS = {
    "built": "build",
    "kept": "keep",
    "ran": "run",
    "rebuilt": "rebuild",
    "rerun": "run",
    "sent": "send",
    "taken": "take",
    "took": "take",
    "written": "write",
    "wrote": "write",
}


def base_stem(word: str) -> str:
    """Also knows irregular verbs, so that a report ("ran the tests") matches advice ("run …")."""
    return stem(_BASE_FORMS.get(word, word))
