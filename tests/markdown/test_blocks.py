from hypothesis import given
from hypothesis import strategies as st

from copilot_git.markdown import blocks

MARKERS = blocks.Markers(r"(?ms)^<<.*?^>>")


@given(st.lists(st.text("ab ")), st.sampled_from(["\n", "\r\n"]))
def test_a_block_that_is_appended_replaced_and_removed_leaves_the_file_as_it_was(lines, newline):
    text = newline.join(["Mine", *lines])
    added = blocks.append(text, "<<\nold\n>>", newline=newline)
    updated = blocks.replace(MARKERS.find(added), "<<\nnew\n>>", newline=newline)
    assert MARKERS.find(updated)[0] == newline.join(["<<", "new", ">>"])
    assert blocks.remove_appended(MARKERS.find(updated)) == text


def test_bytes_of_any_code_page_are_kept():
    edited = blocks.insert(b"\xff\r\n\xfe", 3, "<<\n>>", newline="\r\n")
    assert edited == b"\xff\r\n<<\r\n>>\xfe"
    assert MARKERS.remove(edited) == b"\xff\r\n\xfe"


def test_a_section_ends_at_the_next_heading_outside_code():
    section = blocks.find_section("Top\n\n## Ours\n```\n## Code\n```\n## Next\nKept", "## OURS")
    assert section.lines == ["```", "## Code", "```"]
    assert section.replaced("## OURS", "New") == "Top\n\n## OURS\n\nNew\n\n## Next\nKept"
