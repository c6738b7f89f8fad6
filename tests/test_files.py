import os

import pytest

from copilot_git.errors import Conflict
from copilot_git.files import read_checked, rewrite, swapped, write_checked


def test_cache_file_is_read_only_with_the_stamp_it_was_saved_with(tmp_path):
    write_checked(tmp_path / "cache", b"one\ntwo", stamp=b"source")
    assert read_checked(tmp_path / "cache", stamp=b"source") == b"one\ntwo"
    assert read_checked(tmp_path / "cache", stamp=b"edited") is None


def test_missing_or_damaged_cache_file_is_not_read(tmp_path):
    file = tmp_path / "cache"
    assert read_checked(file) is None
    write_checked(file, b"saved")
    file.write_bytes(file.read_bytes()[:-1])
    assert read_checked(file) is None


@pytest.mark.parametrize("after", [b"ours", None])
@pytest.mark.parametrize("before", [b"as read", None])
def test_a_file_that_changed_since_it_was_read_is_left_alone(tmp_path, before, after):
    file = tmp_path / "notes.md"
    file.write_bytes(b"theirs")
    with pytest.raises(Conflict):
        rewrite(file, before, after)
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {file: b"theirs"}


@pytest.mark.skipif(os.name == "nt", reason="an open file cannot be replaced")
@pytest.mark.parametrize(
    ("mode", "contents"), [("ab", [b"new\nlate\n"]), ("r+b", [b"new\n", b"late\n"])]
)
def test_what_is_written_to_the_old_file_during_the_rename_is_rescued(tmp_path, mode, contents):
    file, staged, said = tmp_path / "notes.md", tmp_path / "staged", []
    file.write_bytes(b"old\n")
    staged.write_bytes(b"new\n")
    with open(file, mode, buffering=0) as other, swapped(file, b"old\n", staged, said.append):
        other.write(b"late\n")
    assert [each.read_bytes() for each in sorted(tmp_path.iterdir())] == contents
    assert len(said) == len(contents) - 1
