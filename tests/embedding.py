"""The real models, fetched once into a git-ignored folder that outlives the run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from copilot_git.search.model import (
    DEFAULT_ENCODER,
    DEFAULT_MODEL,
    cache_folder,
    find_encoder,
    find_model,
)
from tests.homes import home_variables

ROOT = Path(__file__).parents[1]
MODELS = ROOT / ".test-models"
UNREACHABLE = 75
# In its own process, as the hub's library reads the environment once, on import.
FETCH = f"""
import shutil, sys
from copilot_git.search.hub import HubUnreachable
from copilot_git.search.download import fetch_encoder, fetch_model
try:
    fetched = fetch_encoder(sys.argv[2]) if sys.argv[2:] else fetch_model()
    shutil.move(fetched.path, sys.argv[1])
except HubUnreachable as error:
    print(error, file=sys.stderr)
    sys.exit({UNREACHABLE})
"""


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The default model as `tc model fetch` makes it. Do not change its files."""
    folder = MODELS / "default"
    MODELS.mkdir(exist_ok=True)
    with FileLock(MODELS / "lock"):
        builder = ROOT / "copilot_git" / "search" / "builder.py"
        if not find_model(str(folder)) or folder.stat().st_mtime < builder.stat().st_mtime:
            shutil.rmtree(folder, ignore_errors=True)
            _fetch(folder, tmp_path_factory.mktemp("fetch"))
    return find_model(str(folder))


@pytest.fixture
def model_installed(home, model):
    """Makes the real model the default model of the scratch HOME, and returns it."""
    shutil.copytree(model.path, cache_folder(DEFAULT_MODEL))
    return find_model()


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    folder = MODELS / "encoder"
    MODELS.mkdir(exist_ok=True)
    with FileLock(MODELS / "lock"):
        if not find_encoder(str(folder)):
            shutil.rmtree(folder, ignore_errors=True)
            _fetch(folder, tmp_path_factory.mktemp("fetch"), DEFAULT_ENCODER)
    return find_encoder(str(folder))


@pytest.fixture
def encoder_installed(model_installed, encoder):
    """Both models, as `tc init` leaves them."""
    shutil.copytree(encoder.path, cache_folder(DEFAULT_ENCODER))
    return find_encoder(DEFAULT_ENCODER)


def _fetch(folder, home, *encoder):
    homes = home_variables(home) | {"XDG_CACHE_HOME": str(home)}
    result = subprocess.run(
        [sys.executable, "-c", FETCH, str(folder), *encoder],
        env={**os.environ, **homes, "HF_HOME": str(MODELS / "hub")},
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    if result.returncode == UNREACHABLE and not os.environ.get("CI"):
        pytest.skip(f"the model hub is unreachable: {result.stderr.strip()}")
    assert result.returncode == 0, result.stderr
