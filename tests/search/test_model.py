import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from model2vec import StaticModel
from safetensors.numpy import save_file
from tokenizers import Tokenizer

from copilot_git.errors import Invalid, NotFound
from copilot_git.search.download import FALLBACK_MODEL, fetch_model
from copilot_git.search.embedder import Embedder
from copilot_git.search.index import Index
from copilot_git.search.model import DEFAULT_MODEL, cache_folder, find_model
from copilot_git.search.tokenizer import WordTokenizer
from copilot_git.text.terms import find_words, is_stop_word, parts
from tests.search.corpora import MemoryCorpus

FETCH = """
import sys
from copilot_git.errors import CopilotError
from copilot_git.search.download import fetch_model
reports = []
try:
    print(fetch_model(*sys.argv[1:], progress=lambda *report: reports.append(report)).source)
    print(*reports[-1:])
except CopilotError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    """Serves the folders in `server.models` as the model hub does, and refuses the rest."""

    def do_HEAD(self):
        name, _, file = self.path[1:].partition("/resolve/")
        folder = self.server.models.get(name)
        data = (folder / file.partition("/")[2]).read_bytes() if folder else b""
        self.send_response(200 if folder else 403)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("ETag", f'"{len(data)}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return data

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(home, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.models = {}
        for name in [name for name in os.environ if name.startswith("HF_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def transformer(tmp_path, model):
    """A folder shaped like a small BERT encoder."""
    folder = tmp_path / "transformer"
    folder.mkdir()
    shutil.copy(model.path / "tokenizer.json", folder)
    size = Tokenizer.from_file(str(folder / "tokenizer.json")).get_vocab_size()
    matrix = np.random.default_rng(0).normal(size=(size, 16)).astype(np.float32)
    save_file({"embeddings.word_embeddings.weight": matrix}, folder / "model.safetensors")
    return folder


def start_fetch(*name):
    command = [sys.executable, "-c", FETCH, *name]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_no_model_is_found_before_a_fetch(tmp_path):
    assert find_model() is None
    assert find_model("someone/model") is None
    assert find_model(str(tmp_path)) is None


def test_default_is_downloaded_once_when_fetched_twice_at_once(hub, model):
    hub.models[DEFAULT_MODEL] = model.path
    draft = cache_folder(DEFAULT_MODEL).with_suffix(".draft")
    draft.mkdir(parents=True)
    (draft / "model.safetensors").write_text("left by an interrupted fetch")
    outputs = [fetch.communicate()[0] for fetch in [start_fetch(), start_fetch()]]
    size = (model.path / "model.safetensors").stat().st_size
    assert sorted(outputs) == [
        "downloaded from the model hub\n\n",
        f"downloaded from the model hub\n('Downloading {DEFAULT_MODEL}', {size}, {size})\n",
    ]
    assert (find_model().name, find_model().fingerprint) == (DEFAULT_MODEL, model.fingerprint)


def test_refused_default_is_built_from_the_fallback(hub, transformer):
    hub.models[FALLBACK_MODEL] = transformer
    assert f"the hub refused {DEFAULT_MODEL}" in start_fetch().communicate()[0]
    assert (find_model().name, find_model().dimensions) == (FALLBACK_MODEL, 16)


def test_refused_choice_of_the_user_is_not_replaced(hub, transformer):
    hub.models[FALLBACK_MODEL] = transformer
    assert "refused someone/model (HTTP 403)" in start_fetch("someone/model").communicate()[0]
    assert find_model("someone/model") is None


def test_offline_fetch_says_what_to_do(hub):
    hub.shutdown()
    hub.server_close()
    assert "`tc model fetch` when you are online" in start_fetch().communicate(timeout=20)[0]


def test_folder_with_an_encoder_is_built_into_the_cache(transformer):
    assert find_model(str(transformer)) is None
    assert fetch_model(str(transformer)) == find_model(str(transformer))


def test_unusable_folders_are_explained(tmp_path, transformer):
    with pytest.raises(NotFound, match="is not a folder with"):
        fetch_model(str(tmp_path / "absent"))
    (transformer / "model.safetensors").write_text("not tensors")
    with pytest.raises(Invalid, match="Name another model"):
        fetch_model(str(transformer))


def test_hub_id_is_never_read_from_the_working_folder(tmp_path, monkeypatch, model):
    shutil.copytree(model.path, tmp_path / DEFAULT_MODEL)
    monkeypatch.chdir(tmp_path)
    assert find_model() is None


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "origin.json"])
def test_damaged_model_counts_as_absent(model_installed, file):
    assert fetch_model() == model_installed
    path = model_installed.path / file
    path.write_bytes(path.read_bytes()[:-9] + b"x" * 9)
    assert find_model() is None


def test_changed_model_rebuilds_vectors_and_sets_its_own_cutoff(tmp_path, model):
    corpus = MemoryCorpus.of(a="The doctor is late", b="The compiler is slow", c="Renew the lease")
    assert Index(tmp_path / "index", model).search(corpus, "physician")[0].key == "a"

    # With a common offset, all of this model's cosines are higher.
    static = StaticModel.from_pretrained(model.path)
    vectors = static.embedding.astype(np.float32)
    vectors += 0.3 * vectors.std()
    StaticModel(vectors, static.tokenizer).save_pretrained(tmp_path / "other")
    other = find_model(str(tmp_path / "other"))

    index = Index(tmp_path / "index", other)
    hits = index.search(corpus, "physician")
    assert hits == Index(tmp_path / "fresh", other).search(corpus, "physician")
    assert hits[0].key == "a"
    assert index.search(corpus, "giraffe savanna") == []


def test_similarity_is_the_cosine_that_model2vec_gives(tmp_path, model):
    static = StaticModel.from_pretrained(model.path)
    rng = np.random.default_rng(0)
    size = len(static.embedding)
    StaticModel(
        static.embedding[:5000].astype(np.float16),
        static.tokenizer,
        weights=rng.random(size),
        token_mapping=rng.integers(2000, 5000, size),
    ).save_pretrained(tmp_path / "mapped")
    text, query = "slow compiler builds frustrate developers", "compiler speed"
    for chosen in (model, find_model(str(tmp_path / "mapped"))):
        vectors = StaticModel.from_pretrained(chosen.path).encode([text, query], normalize=True)
        [hit] = Index(tmp_path / "index", chosen).search(MemoryCorpus.of(a=text), query)
        assert hit.similarity == pytest.approx(vectors[0] @ vectors[1], abs=0.002)


@pytest.fixture(scope="module", params=["default", "weighted and mapped"])
def ours_and_theirs(request, model, tmp_path_factory):
    if request.param != "default":
        static, folder = StaticModel.from_pretrained(model.path), tmp_path_factory.mktemp("mapped")
        rng, size = np.random.default_rng(0), len(static.embedding)
        StaticModel(
            static.embedding[:5000].astype(np.float32),
            static.tokenizer,
            weights=rng.random(size),
            token_mapping=rng.integers(2000, 5000, size),
        ).save_pretrained(folder)
        model = find_model(str(folder))
    return Embedder(model), StaticModel.from_pretrained(model.path)


@settings(deadline=None, max_examples=300)
@given(data=st.data())
def test_tokens_and_vectors_are_those_of_model2vec(ours_and_theirs, data):
    ours, theirs = ours_and_theirs
    piece = st.integers(0, len(theirs.tokens) - 1).map(lambda at: theirs.tokens[at].lstrip("#"))
    word = st.one_of(
        st.lists(piece.filter(str.isascii), min_size=1, max_size=3).map("".join),
        st.text("abcdeéinorstüXYZ019_", min_size=1, max_size=20),
        st.integers(98, 103).map(lambda length: "a" * length),
    )
    text = " ".join(data.draw(st.lists(word, max_size=12)))
    # Search drops stop words and splits identifiers before the model sees them.
    words = [found[0] for found in find_words(text) if not is_stop_word(found[0])]
    plain = " ".join(part for each in words for part in parts(each))
    [tokens] = theirs.tokenize([plain])
    passages = ours.passages(text)
    assert passages.tokens.tolist() == tokens

    mean = theirs.encode([plain], normalize=False, max_length=None)[0]
    total = ours._vectors(passages.tokens).sum(axis=0)
    assert total == pytest.approx(mean * len(tokens), rel=1e-3, abs=1e-2)


def test_plain_words_get_the_tokens_that_the_library_gives(tmp_path, model):
    path = model.path / "tokenizer.json"
    words = ["idempotent", "argon", "kubernetes", "2026", "qzxqzxq", "unaffordable"]
    library = Tokenizer.from_file(str(path))
    expected = {word: library.encode(word, add_special_tokens=False).ids for word in words}
    assert WordTokenizer(path).tokenize(words) == expected

    definition = json.loads(path.read_bytes()) | {"pre_tokenizer": {"type": "Whitespace"}}
    (tmp_path / "other.json").write_text(json.dumps(definition))
    assert WordTokenizer(tmp_path / "other.json").tokenize(words) == expected
