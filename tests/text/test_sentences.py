import pytest

from copilot_git.text.sentences import sentence_spans, split_sentences


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize(
    "sentences",
    [
        ["Use tabs.", "Why?!", "Make needs them"],
        ["Pin it in setup.py to 3.11.2 today."],
        ["Use a queue, e.g. Redis, i.e. Valkey.", "It is Redis vs. Kafka."],
        ["Logs, dumps etc. are ignored."],
        ["Ignore logs, dumps etc.", "Never commit them."],
        ["先迁移。", "再部署。"],
        [],
    ],
)
def test_where_a_sentence_ends(sentences, is_edited):
    assert split_sentences(f" {'  '.join(sentences)}\n", is_edited=is_edited) == sentences


@pytest.mark.parametrize("text", ["no. use tabs", "Wait... OK"])
def test_a_chat_needs_no_capital_after_a_full_stop_but_a_document_does(text):
    assert len(split_sentences(text)) == 2
    assert split_sentences(text, is_edited=True) == [text]


def test_a_list_item_starts_a_sentence_and_a_wrapped_line_does_not():
    text = "Before a\nrelease:\n- lint\n  * test"
    assert split_sentences(text) == ["Before a\nrelease:", "- lint", "* test"]


def test_spans_are_offsets_into_the_text():
    assert sentence_spans(" One.  Two ") == [slice(1, 5), slice(7, 10)]
