"""What a Markdown text says, without the layout that a formatter may change."""

import re
from itertools import groupby
from operator import itemgetter

from copilot_git.markdown.fences import marked_lines
from copilot_git.markdown.page import unix_lines

# Installed files hold a digest of the result. After a change here, formatted ones look edited.
_IN_PROSE = (
    (r"^[ \t]*(?:> ?)+", ""),  # wrapped anew, a quotation has its marks on other lines
    (r"^[ \t]*(?:[-*_] ?){3,}$", "---"),
    (r"^(?=.*\|)[ \t|:-]++$", "|-|"),
    (r"^[ \t]*[-*+] ", "-"),
    (r"^[ \t]*\d+[.)] ", "1."),
    (r"\\(?=[^\w\s]|_)", ""),
    (r"\*", "_"),
)
_IN_CODE = ((r"[,;][ \t]*$", ""),)
# White space, and the quotes and last commas of YAML and of code.
_ANYWHERE = r""",(?=\s*[\]}])|[\s'"]"""


def without_layout(text: str) -> str:
    """The same for two texts that differ only as a formatter such as Prettier would make them."""
    parts = []
    for is_prose, marked in groupby(marked_lines(unix_lines(text)), key=itemgetter(1)):
        part = "\n".join(line for line, _ in marked)
        for pattern, replacement in _IN_PROSE if is_prose else _IN_CODE:
            part = re.sub(pattern, replacement, part, flags=re.MULTILINE)
        parts.append(part)
    return re.sub(_ANYWHERE, "", "".join(parts))
