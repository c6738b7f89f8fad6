import os

import pytest

from tests.real_client.clients import CLIENTS
from tests.real_client.isolation import why_not_isolated


@pytest.fixture
def client(request, home, tmp_path_factory):
    """The one that the test's parameter names, or else the `HOST` of its module."""
    kind = CLIENTS[getattr(request, "param", None) or request.module.HOST]
    missing = f"{kind.name} is not in .test-tools/; `sh .ci/agent-clients.sh` installs it"
    if reason := why_not_isolated() if kind.program.exists() else missing:
        (pytest.fail if os.environ.get("TEST_REQUIRE_CLIENTS") else pytest.skip)(reason)
    return kind(home, tmp_path_factory.mktemp("client"))
