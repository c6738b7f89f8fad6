import pytest
from hypothesis import given
from hypothesis import strategies as st

from copilot_git.guard import Guard
from copilot_git.importers.rows import File
from copilot_git.importers.secrets import mask_file
from copilot_git.markdown.encoding import RAW_BYTES, Unreadable, decode
from tests.projects import made_up_aws_key

MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
ENGLISH = "Keep the last error and log it once.\n"


@given(st.text(st.characters(codec="utf-8", min_codepoint=1)), st.sampled_from(MARKED))
def test_any_text_with_a_mark_is_read_and_written_back(text, codec):
    data = f"\ufeff{text}".encode(codec)
    read, encoding = decode(data)
    assert (read, encoding.encode(read)) == (text, data)


@pytest.mark.parametrize("lines", [0, 1, 500])
@pytest.mark.parametrize(
    "words", ["é", "Café", "ação já é", "€5 … ½ ™", "Það er þægilegt", "charset=utf-8 Größe"]
)
@pytest.mark.parametrize("codec", ["cp1252", "utf-16-le", "utf-16-be"])
def test_a_record_without_a_mark_is_read_and_written_back(codec, words, lines):
    text = f"---\ntitle: {words}\n---\n{ENGLISH * lines}"
    read, encoding = decode(text.encode(codec))
    assert (read, encoding.encode(read)) == (text, text.encode(codec))


@pytest.mark.parametrize("text", ["|---|---|", "```", "| `kind` | `person` |", "Keep"])
@pytest.mark.parametrize("codec", ["utf-16-le", "utf-16-be"])
def test_the_byte_order_of_a_note_without_a_mark_is_not_guessed(codec, text):
    assert decode(text.encode(codec))[0] == text


@pytest.mark.parametrize("lines", [1, 500])
@pytest.mark.parametrize(
    "ending",
    [
        "Заметки".encode("cp1251"),
        "σφάλμα".encode("cp1253"),
        "修复登录".encode("gbk"),
        "café".encode() + b" caf\xe9",
        b"caf\xe9\0",
    ],
)
def test_another_code_page_is_refused_at_its_line(ending, lines):
    with pytest.raises(Unreadable, match=f"line {lines + 1}: the text is not valid UTF-8"):
        decode((ENGLISH * lines).encode() + ending)


@pytest.mark.parametrize("text", ["a\nb\nc", "日\n本"])
@pytest.mark.parametrize(
    ("codec", "cut"), [("utf-16-le", 1), ("utf-16-be", 1), ("utf-32-le", 1), ("utf-32-be", 1)]
)
def test_a_cut_file_is_refused(text, codec, cut):
    with pytest.raises(Unreadable, match="save it as UTF-8"):
        decode(f"\ufeff{text}".encode(codec)[:-cut])


@given(st.binary())
def test_any_bytes_are_carried_whole(data):
    assert RAW_BYTES.encode(RAW_BYTES.decode(data)) == data


@pytest.mark.parametrize("damage", [b"", b"\xe9", b"\0", b"\0\x81\xd8"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be"])
def test_damage_hides_no_secret_from_the_guard(codec, mark, damage):
    data = f"{mark}{ENGLISH}{made_up_aws_key()}\n".encode(codec) + damage
    assert [each.line for each in Guard().scan_file("a.txt", data).findings] == [2]


def test_masking_keeps_the_other_bytes_of_an_unknown_code_page():
    notes = "Заметки\n".encode("cp1251")
    file = File("a", ".copilot/a.md", notes + made_up_aws_key().encode() + b"\n" + notes, False)
    masked, [found] = mask_file(Guard(), file)
    assert (found.line, made_up_aws_key().encode() in masked.data) == (2, False)
    assert masked.data.startswith(notes)
    assert masked.data.endswith(notes)


def test_stray_zeros_at_the_start_do_not_make_a_file_utf16():
    assert decode(b"\0\0Plain text")[0] == "\0\0Plain text"
