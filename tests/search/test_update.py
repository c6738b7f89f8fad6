import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from copilot_git.errors import CopilotError
from copilot_git.search.index import Document, Index
from tests.search.corpora import MemoryCorpus

TEXT = "cache server deploy token retry queue schema index branch merge doctor garden 数据 café"
WORDS = TEXT.split()
QUERIES = ["cache server", "merging branches", "physician", "数据", "retry the token queue"]


def random_document(rng, key):
    text = ". ".join(" ".join(rng.choices(WORDS, k=8)) for _ in range(rng.randrange(12)))
    return Document(key, rng.choice(WORDS), text, (rng.choice("ab"),))


def random_corpus(size):
    rng = random.Random(size)
    return MemoryCorpus(random_document(rng, f"d{n}") for n in range(size))


def answers(index, corpus):
    return [
        *(index.search(corpus, query, limit=50) for query in QUERIES),
        index.search(corpus, "deploy", require=[["a"]]),
        index.search(corpus, TEXT),
    ]


def python(code, *arguments):
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_only_changed_documents_are_read_again(index):
    corpus = random_corpus(30)
    index.search(corpus, "cache")
    corpus.loaded, corpus.listings = [], 0
    index.search(corpus, "cache")
    assert (corpus.loaded, corpus.listings) == ([], 0)

    corpus.put(Document("d3", "", "zeppelin"))
    corpus.put(Document("new", "", "zeppelin"))
    corpus.remove("d4")
    assert [hit.key for hit in index.search(corpus, "zeppelin")][:2] == ["d3", "new"]
    assert corpus.loaded == ["d3", "new"]


def test_updated_index_scores_exactly_as_a_fresh_one(tmp_path, index, any_model):
    rng = random.Random(1)
    corpus = random_corpus(20)
    for step in range(90):
        key = f"d{rng.randrange(30)}"
        if key in corpus.documents and rng.random() < 0.3:
            corpus.remove(key)
        else:
            corpus.put(random_document(rng, key))
        index.search(corpus, "cache")
        if step % 15 == 14:
            fresh = Index(tmp_path / str(step), any_model)
            assert answers(index, corpus) == answers(fresh, corpus)


def test_small_updates_are_merged_without_reading_the_corpus_again(tmp_path, index):
    corpus = MemoryCorpus()
    for number in range(70):
        corpus.put(Document(str(number), "", "cache"))
        assert len(index.search(corpus, "cache", limit=100)) == number + 1
    assert len(corpus.loaded) == 70
    assert len(list(tmp_path.rglob("*.segment"))) < 16


def flip_a_byte(path):
    data = bytearray(path.read_bytes() or b"x")
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


DAMAGE = {
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "garbage": lambda path: path.write_bytes(random.Random(0).randbytes(500)),
    "flipped": flip_a_byte,
    "made a folder": lambda path: (path.unlink(), path.mkdir()),
    "folder deleted": lambda path: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_any_file_changes_no_answer(tmp_path, index, damage):
    corpus = random_corpus(10)
    index.search(corpus, "cache")
    corpus.put(Document("d1", "", "cache"))
    expected = answers(index, corpus)
    folder, saved = tmp_path / "index", tmp_path / "saved"
    shutil.copytree(folder, saved)
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert len(files) >= 3
    for path in files:
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)
        DAMAGE[damage](path)
        assert answers(index, corpus) == expected, path.name


def test_progress_is_reported_for_big_updates_only(tmp_path):
    reports = []
    index = Index(tmp_path, progress=lambda *report: reports.append(report))
    corpus = random_corpus(250)
    index.search(corpus, "cache")
    corpus.put(Document("new", "", "cache"))
    index.search(corpus, "cache")
    assert reports == [("Indexing", done, 250) for done in (100, 200, 250)]


def test_folder_that_cannot_be_made_gives_a_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CopilotError, match="writable"):
        Index(tmp_path / "file" / "index").search(random_corpus(1), "cache")


WRITER = """
import sys
from pathlib import Path
from copilot_git.search.index import Document, Index
from tests.search.test_update import random_corpus
corpus = random_corpus(20)
for step in range(12):
    key = f"{sys.argv[2]}-{step}"
    corpus.put(Document(key, "", "zeppelin"))
    hits = Index(Path(sys.argv[1])).search(corpus, "zeppelin", limit=99)
    assert len(hits) == step + 1, hits
"""


def test_searches_during_eight_parallel_updaters_never_fail(tmp_path):
    corpus, index = random_corpus(20), Index(tmp_path)
    expected = index.search(corpus, "cache")
    writers = [python(WRITER, tmp_path, number) for number in range(8)]
    while any(writer.poll() is None for writer in writers):
        assert index.search(corpus, "cache") == expected
    assert [(writer.communicate()[0], writer.returncode) for writer in writers] == [("", 0)] * 8


STALLED = """
import sys, time
from pathlib import Path
from copilot_git.search.index import Index
from tests.search.test_update import random_corpus
def stall(*report):
    print("updating", flush=True)
    time.sleep(60)
Index(Path(sys.argv[1]), progress=stall).search(random_corpus(250), "cache")
"""


def test_killed_update_leaves_a_usable_index(tmp_path):
    index, before = Index(tmp_path / "index"), random_corpus(20)
    expected = answers(index, before)
    with python(STALLED, tmp_path / "index") as updater:
        try:
            assert updater.stdout.readline() == "updating\n"
            assert answers(index, before) == expected
        finally:
            updater.kill()
    after = random_corpus(250)
    assert answers(index, after) == answers(Index(tmp_path / "fresh"), after)


COLD = """
import sys
from pathlib import Path
from copilot_git.search.index import Index
from copilot_git.search.model import find_model
from tests.search.corpora import MemoryCorpus
assert Index(Path(sys.argv[1]), find_model()).search(MemoryCorpus.of(a="doctor"), "physician")
print(*{"model2vec", "model2vec_rs", "huggingface_hub", "tokenizers", "filelock"} & {*sys.modules})
"""


def test_query_on_a_current_index_imports_no_heavy_library(tmp_path, model_installed):
    assert python(COLD, tmp_path).communicate()[0] == "filelock\n"
    assert python(COLD, tmp_path).communicate()[0] == "\n"


UNCOMPILED = """
import sys, warnings
import numpy
sys.pycache_prefix, sys.dont_write_bytecode = sys.argv[1], True
warnings.simplefilter("error")
import copilot_git.search.index
"""


def test_whoosh_prints_no_warning_without_bytecode(tmp_path):
    assert python(UNCOMPILED, tmp_path).communicate()[0] == ""
