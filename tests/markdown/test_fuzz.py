import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from copilot_git.markdown.encoding import Unreadable
from copilot_git.store.kinds import TASK
from copilot_git.store.parser import read_record
from copilot_git.store.writer import edited_file

PIECES = [
    *("---\n", "...\n", "title:", "status:", "depends_on:", "created:", "metadata:", "id:", "x:"),
    *("\n", "\n", "\n", "\r\n", "\r", " ", " ", "  ", "\t", "- ", "? ", ": ", " # c", " #1"),
    *("a", "done", "1", "2026-13-45", "é🎉", "\x85", "\u2028", "\ufeff", "\x00", "%YAML 1.1"),
    *"[]{},'\"|>&*!@`~\\",
]
headers = st.lists(st.sampled_from(PIECES), max_size=24).map("".join)
files = st.one_of(headers, headers.map("---\ntitle: t\n{}\n---\nBody\n".format)).map(str.encode)


@settings(max_examples=1500, deadline=None, derandomize=True)
@given(files | st.binary())
def test_any_file_is_read_or_refused_and_an_edit_changes_only_its_fields(data):
    changes = {"status": "blocked", "depends_on": ["other"]}
    with contextlib.suppress(Unreadable):
        before = read_record(TASK, ".copilot/tasks/a.md", data)
        edited = edited_file(before, changes, None)
        after = None
        with contextlib.suppress(Unreadable):
            after = read_record(TASK, ".copilot/tasks/a.md", edited).record
        assert after.fields == before.record.fields | changes
        assert after.body == before.record.body
