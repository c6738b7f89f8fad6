import pytest

from tests.released.program import Released


def pytest_addoption(parser):
    meaning = "add what is new in the interface to tests/released/records"
    parser.addoption("--record", action="store_true", help=meaning)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return Released(tmp_path_factory.mktemp("released"))
