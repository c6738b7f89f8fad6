from pathlib import Path

import pytest

import copilot_git
from copilot_git.recall.failures import read_failure
from copilot_git.recall.library import Library
from copilot_git.search.encoder import Encoder
from copilot_git.search.model import ENCODER_GRAPH, TOKENIZER
from copilot_git.store.store import Store
from tests.benchmarks.recall import on_failures, on_prompts, read_rows, write_memories
from tests.recall.notes import LOCKED, note, recalled

DATA = Path(__file__).with_name("data")
PYTEST = """\
    def test_permalink():
>       assert generate_permalink("A_b") == "a_b"
E       AssertionError: assert 'a-b' == 'a_b'
tests/test_links.py:5: AssertionError
=========== short test summary info ===========
FAILED tests/test_links.py::test_permalink - AssertionError: assert 'a-b' == 'a_b'
1 failed, 12 passed in 0.31s
"""
JEST = """\
\x1b[31m FAIL \x1b[0m src/pay.test.ts
  ● pay › rounds to whole cents
    expect(received).toBe(expected)
    Expected: 3
    Received: 4
      at Object.<anonymous> (src/pay.test.ts:9:20)
Tests:       1 failed, 4 passed, 5 total
"""
GO = "--- FAIL: TestPay (0.00s)\n    pay_test.go:9: got 4, want 3\nFAIL\nFAIL\tshop/pay\t0.01s\n"


@pytest.mark.parametrize("output", [PYTEST, JEST, GO, "Exit code 1"])
def test_an_ordinary_failing_test_has_no_error_to_explain(output):
    assert read_failure(output).error == ""


@pytest.mark.parametrize(
    ("output", "error"),
    [
        (LOCKED, "sqlite3.OperationalError: database is locked"),
        ("Pulling\nfailed to reach the daemon\nDone", "failed to reach the daemon"),
        ("thread 'a' panicked at src/gpu.rs:3:1:\nNo adapter\nnote: run again", "No adapter"),
        (PYTEST + "E   OSError: too many open files", "E   OSError: too many open files"),
    ],
)
def test_the_error_is_picked_out_of_the_output(output, error):
    assert read_failure(output).error == error


@pytest.mark.parametrize("models", ["home", "model_installed", "encoder_installed"])
def test_a_shared_name_or_a_quoted_error_is_enough_with_any_models(known, request, models):
    request.getfixturevalue(models)
    assert recalled(known, "Change generate_permalink so underscores are kept") == [known.permalink]
    assert recalled(known, "fix generate_permalink") == [known.permalink]
    assert recalled(known, "--failure", "-", stdin=LOCKED) == ["locked"]
    assert recalled(known, "--failure", "-", stdin=PYTEST) == []
    for prompt in ("yes, go on", "Run the tests and show me the diff", "Add a dark theme toggle"):
        assert recalled(known, prompt) == []


@pytest.mark.parametrize(
    "output",
    [
        "INFO  Context impl SQLiteImpl.\nFAILED: Multiple head revisions are present; name one",
        "Traceback (most recent call last):\nAssertionError: Torch not compiled with CUDA enabled",
    ],
)
def test_what_looks_like_a_tests_verdict_recalls_a_lesson_that_quotes_it(known, output):
    note(known, "heads", "'Multiple head revisions are present' means that two branches migrated.")
    note(known, "cuda", "On a Mac you get Torch not compiled with CUDA enabled: pass --cpu.")
    assert recalled(known, "--failure", output) == ["cuda" if "CUDA" in output else "heads"]


def test_meaning_alone_needs_the_encoder(known, encoder_installed, home):
    prompt = "Use a float for the amount that the customer pays"
    assert [each.id for each in copilot_git.open(known.root).recall(prompt)] == ["cents"]
    (home / ".config/copilot-git").mkdir(parents=True)
    (home / ".config/copilot-git/config.yml").write_text("encoder: off\n")
    assert recalled(known, prompt) == []


def test_texts_in_another_language_are_not_alike_for_that_reason(known, encoder_installed):
    note(known, "ru", "Счета нельзя изменять после отправки клиенту, выписывайте новый.")
    note(known, "de", "Rechnungen dürfen nach dem Versand nicht mehr geändert werden.")
    assert recalled(known, "Добавь тёмную тему на страницу настроек") == []
    assert recalled(known, "Füge der Einstellungsseite bitte ein dunkles Farbschema hinzu") == []
    assert recalled(known, "Rechnungen nach dem Versand geändert") == ["de"]


def test_a_damaged_encoder_is_named_and_the_words_still_count(known, encoder_installed):
    graph = encoder_installed.path / ENCODER_GRAPH
    graph.write_bytes(bytes(graph.stat().st_size))
    done = known.tc("recall", "Change generate_permalink so underscores are kept")
    assert known.permalink in done.out
    assert "tc model fetch" in done.err


def test_our_tokens_are_those_of_the_encoders_own_tokenizer(encoder):
    from tokenizers import Tokenizer

    theirs = Tokenizer.from_file(str(encoder.path / TOKENIZER))
    theirs.no_padding()
    ours = Encoder(encoder)
    texts = [row["text"] for row in read_rows(DATA / "editor/memories.jsonl")]
    for text in [*texts, "Café “naïve” — retry_count=3 😀"]:
        assert ours._ids(text) == theirs.encode(text).ids


def test_search_finds_a_reworded_memory_with_the_encoder(known, encoder_installed):
    assert known.json("search", "which day is a bad one to ship")[0]["id"] == "friday"
    assert known.json("search", "zebra giraffe") == []


def test_regression_on_a_set_that_the_weights_were_fitted_to(project, encoder_installed):
    write_memories(project.root, read_rows(DATA / "fleet/memories.jsonl"))
    with Store.open(project.root) as store:
        library = Library([store])
        hit, silent = on_prompts(library, DATA / "fleet/prompts.jsonl")
        assert hit >= 0.3 and silent >= 0.9
        hit, silent = on_failures(library, DATA / "fleet/failures.jsonl")
        assert hit >= 0.64 and silent >= 0.9
