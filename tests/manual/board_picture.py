"""Writes docs/board.svg: what `tc board` prints on a terminal, in the example project."""

import contextlib
import io
import os
import re
import subprocess
import sys

from rich.console import Console
from rich.text import Text

from tests.projects import CHECKOUT

PICTURE = CHECKOUT / "docs" / "board.svg"
WIDTH = 110
# The tasks are written by hand, so that their ids are the same on every run.
SCRIPT = r"""
set -eu
example=$PWD/docs/example
. "$example/scratch.sh"
cp -R "$example/../../.copilot-example" .copilot
add() { printf -- "---\ntitle: $2\n---\n$3" >".copilot/tasks/TASK-$1.md"; }
id_of() { basename .copilot/tasks/*-"$1"-* | cut -d - -f 1,2; }
{
    add k7f3qa "Rotate the signing keys" "- [x] Accept two keys\n- [ ] Retire the old one\n"
    add p2d8vn "Show each delivery attempt in the dashboard" "- [ ] List\n- [ ] Filter\n"
    add w4h8zc "Send hangs when a receiver never answers" "- [x] Time out\n- [x] Test it\n"
    tc task update k7f --label security --priority 1
    tc task update p2d --label web --due 2030-01-15
    tc task update "$(id_of retry)" --label relay
    tc task update "$(id_of alert)" --label ops
    tc task update w4h --label bug --agent me --status completed
    GIT_AUTHOR_EMAIL=sara@example.com tc task claim "$(id_of retry)" --agent me
    GIT_AUTHOR_EMAIL=bo@example.com tc task claim k7f --agent sec
} >/dev/null
tc board
"""


def printed():
    import pty

    reader, terminal = pty.openpty()
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    size = {"COLUMNS": str(WIDTH), "LINES": "40", "TERM": "xterm", "NO_COLOR": "", "PATH": path}
    with subprocess.Popen(
        ["sh", "-c", SCRIPT], cwd=CHECKOUT, env=os.environ | size, stdout=terminal
    ) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):  # how Linux says that the terminal was closed
            while chunk := os.read(reader, 65536):
                shown += chunk
    assert process.returncode == 0
    return shown.decode().replace("\r\n", "\n").rstrip()


if __name__ == "__main__" and os.name != "nt":
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text.from_ansi(printed()))
    picture = console.export_svg(title="tc board", unique_id="board")
    # Without its web fonts, the picture loads nothing from elsewhere.
    PICTURE.write_text(re.sub(r"\s*@font-face \{.*?\}", "", picture, flags=re.S), "utf-8")
