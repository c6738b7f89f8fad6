def pytest_addoption(parser):
    meaning = "add what is new in the interface to tests/released/records"
    parser.addoption("--record", action="store_true", help=meaning)
