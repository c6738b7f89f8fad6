import random
import unicodedata
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from copilot_git.search.index import Document, Index
from copilot_git.search.snippets import snippet
from tests.benchmarks.search_quality import (
    KINDS,
    UNRELATED,
    measure,
    mixed,
    read_judged,
    read_paraphrases,
)
from tests.search.corpora import MemoryCorpus

DATA = Path(__file__).parent / "data"
BACKLOG = Path(__file__).parents[3] / "shared" / "data" / "backlog" / "corpus.jsonl"
NOTES = {
    "retry": "Retrying failed webhooks needs a backoff",
    "cpp": "The renderer is written in C++",
    "c": "The driver is written in C",
    "csharp": "The launcher is written in C#",
    "french": "Le café de Zoë à Łódź",
    "decomposed": unicodedata.normalize("NFD", "Überprüfung der Straße"),
    "russian": "Проверка подписи",
    "hindi": "डेटाबेस कनेक्शन टूट गया",
    "chinese": "我们使用数据库保存猫的照片",
    "japanese": "昨日はサーバーの設定を変更しました",
    "korean": "데이터베이스를 서울에서 운영합니다",
    "mixed": "使用Redis缓存",
    "camel": "Call parseHTTPHeader first",
    "snake": "Raise max_pool_size in settings.toml",
    "version": "Pinned to 1.12",
    "other-version": "Pinned to 11.2",
}


def keys(hits):
    return [hit.key for hit in hits]


def test_words_are_found_however_they_are_written(index):
    corpus = MemoryCorpus.of(**NOTES)
    queries = {
        "retry": ["retries", "WEBHOOK", "webhook's", "ｗｅｂｈｏｏｋ", '"webhook', "-webhook*"],
        "cpp": ["C++"],
        "csharp": ["c#"],
        "french": ["cafe", "CAFÉ", "cafe\u0301", "zoe", "lodz"],
        "decomposed": ["Überprüfung", "uberprufung", "strasse"],
        "russian": ["проверка"],
        "hindi": ["कनेक्शन"],
        "chinese": ["数据库", "照片", "猫"],
        "japanese": ["設定", "サーバー", "ｻｰﾊﾞｰ", "昨"],
        "korean": ["데이터베이스", "서울", unicodedata.normalize("NFD", "서울")],
        "mixed": ["redis", "缓存"],
        "camel": ["parseHTTPHeader", "parsehttpheader", "parse_http_header", "http header"],
        "snake": ["max_pool_size", "maxPoolSize", "pool", "settings.toml"],
        "version": ["1.12"],
    }
    for key, spellings in queries.items():
        for query in spellings:
            assert keys(index.search(corpus, query))[:1] == [key], query


def test_query_that_matches_nothing_returns_nothing(index):
    corpus = MemoryCorpus.of(**NOTES, hash="Fixed in 9f8xqz7b by qzx_vvk")
    gibberish = ["", "  ", "?!*", "xqzvt plorkk", "nonexistentterm"]
    for query in [*gibberish, "knitting a wool sweater", "长城", "날씨", "погода"]:
        assert index.search(corpus, query) == [], query


def test_stop_words_count_only_when_there_is_nothing_else(index):
    corpus = MemoryCorpus.of(band="The Who", other="A compiler")
    assert keys(index.search(corpus, "the who")) == ["band"]
    assert keys(index.search(corpus, "the compiler")) == ["other"]


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(text=st.text(st.characters(exclude_categories=())))
def test_any_text_can_be_indexed_and_searched(index, text):
    corpus = MemoryCorpus([Document(text, text, f"marker {text}", (text,))])
    assert keys(index.search(corpus, f"marker {text}", require=[[text]])) == [text]
    assert "\n" not in snippet(text, text)


def test_huge_queries_are_answered(index):
    corpus = MemoryCorpus.of(**NOTES)
    for padding in (" ".join(f"w{n}" for n in range(200_000)), "x" * 10**6, "a-" * 10**6):
        assert "retry" in keys(index.search(corpus, f"webhooks {padding}"))


def test_empty_corpus_and_empty_documents(index):
    assert index.search(MemoryCorpus(), "anything") == []
    assert index.search(MemoryCorpus.of(empty=""), "anything") == []
    assert keys(index.search(MemoryCorpus.of(a="", b="compiler", c="!"), "compiler")) == ["b"]


def test_filters_apply_before_the_limit(index):
    corpus = MemoryCorpus(Document(f"t{n}", "cache", "cache", ("task",)) for n in range(150))
    corpus.put(Document("lesson", "", "Warm the cache early", ("memory", "lesson")))
    corpus.put(Document("old", "", "Warm the cache late", ("memory", "lesson", "superseded")))
    corpus.put(Document("fact", "", "The cache is small", ("memory", "tag:a b")))

    def found(**filters):
        return set(keys(index.search(corpus, "cache", limit=3, **filters)))

    assert found(require=[["memory"]]) == {"lesson", "old", "fact"}
    assert found(require=[["memory"], ["lesson", "task"]], exclude=["superseded"]) == {"lesson"}
    assert found(require=[["tag:a b"]]) == {"fact"}
    assert found(require=[["unknown"]]) == set()


def test_ties_go_by_key_and_a_title_outranks_the_text(index):
    corpus = MemoryCorpus(Document(key, "Notes", "compiler") for key in "cab")
    corpus.put(Document("z", "Compiler", "notes"))
    assert keys(index.search(corpus, "compiler", limit=3)) == ["z", "a", "b"]
    assert index.search(corpus, "compiler", limit=0) == []


def test_long_document_is_searchable_to_its_end(tmp_path, model):
    filler = "The quarterly report lists revenue by region and product line. " * 2000
    ending = "The physician prescribed medicine for the sick child."
    corpus = MemoryCorpus.of(long=f"{filler}\n\n{ending}", short=filler[:500], **NOTES)
    assert keys(Index(tmp_path).search(corpus, "physician")) == ["long"]
    assert Index(tmp_path).search(corpus, "doctor illness") == []
    assert keys(Index(tmp_path, model).search(corpus, "doctor illness")) == ["long"]


@pytest.mark.parametrize("name", ["paraphrase-1", "paraphrase-2"])
def test_regression_on_reworded_and_unrelated_questions(tmp_path, model, name):
    """The weights and cut-offs were tuned on these sets."""
    corpus, queries = read_paraphrases(DATA / name / "paraphrase.jsonl")
    index = Index(tmp_path, model)
    assert measure(lambda query: index.search(corpus, query), queries)[2] >= 0.7
    unrelated = UNRELATED.read_text(encoding="utf-8").splitlines()
    assert sum(not index.search(corpus, query) for query in unrelated) >= 0.75 * len(unrelated)


def test_regression_on_memories_among_tasks_with_stray_shared_words(tmp_path, model):
    """The tasks must not drown them. The weights were tuned on these questions."""
    memories, queries = read_paraphrases(DATA / "paraphrase-1" / "paraphrase.jsonl")
    words = " ".join(query for query, _ in queries).split()
    pick = random.Random(0).choices
    filler = "The board view lists each column and its cards in order"
    texts = (
        "\n\n".join(f"{filler} {' '.join(pick(words, k=2))}." for _ in range(8)) for _ in range(400)
    )
    corpus = mixed(MemoryCorpus.of(**{f"task-{n}": text for n, text in enumerate(texts)}), memories)
    index = Index(tmp_path, model)
    assert measure(lambda query: index.search(corpus, query, kinds=KINDS), queries)[2] >= 0.5


@pytest.mark.skipif(not BACKLOG.exists(), reason="the Backlog.md tasks are not beside the checkout")
def test_regression_on_commit_subjects_that_name_a_task(index, any_model):
    """The weights were tuned on these queries."""
    corpus, queries = read_judged(BACKLOG)
    mrr, _, _ = measure(lambda query: index.search(corpus, query), queries)
    assert mrr >= (0.71 if any_model else 0.69)
