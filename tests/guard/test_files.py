import pytest

from copilot_git.guard import Guard
from tests.guard.credentials import B62, Maker

GUARD = Guard()
WIPE = "rm -rf /"
SENSITIVE = r"""
    .env app/.env.production prod.env C:\Users\me\.ssh\id_ed25519 ~/.aws/credentials ~/.npmrc
    /home/me/.kube/config tls/server.key privkey.pem release.jks .netrc config/secrets.yml
"""
HARMLESS = """
    .env.example .env.local.sample id_rsa.pub fullchain.pem ca.pem tls.crt .npmrc src/secrets.py
    .env/bin/activate ~/.ssh/config ~/.ssh/known_hosts docs/kubeconfig.md
"""


@pytest.mark.parametrize("path", SENSITIVE.split())
def test_sensitive_name_is_blocked(path):
    assert [finding.rule for finding in GUARD.scan_path(path)] == ["sensitive-file-protection"]


@pytest.mark.parametrize("path", HARMLESS.split())
def test_shareable_name_passes(path):
    assert GUARD.scan_path(path) == []


@pytest.mark.parametrize(
    ("path", "text", "verdict"),
    [
        ("server.pem", Maker(0).pem("CERTIFICATE"), "allow"),
        ("server.pem", Maker(0).pem("CERTIFICATE") + "\n" + Maker(0).pem(), "block"),
        (".npmrc", "save-exact=true\n//r.acme.io/:_authToken=${NPM_TOKEN}", "allow"),
        (".npmrc", "//r.acme.io/:_password=opensesame", "block"),
    ],
    ids=["certificate", "certificate and key", "variable", "login"],
)
def test_content_decides_where_the_name_cannot(path, text, verdict):
    assert GUARD.scan_file(path, text.encode()).verdict == verdict


@pytest.mark.parametrize(
    ("path", "text", "verdict"),
    [
        (".env.test", "PORT=4001\nSECRET_KEY=only-for-tests\nDB_PASSWORD=postgres", "allow"),
        ("web/.env.development", "export API_URL='http://localhost:8080'\r\n", "allow"),
        ("e2e/test.env", "", "allow"),
        ("web/.env", "# For the browser\nVITE_API_URL=/api", "allow"),
        ("docker/mysql.env", "MYSQL_PASSWORD=changeme\nMYSQL_USER=shop", "allow"),
        ("docker/mysql.env", "MYSQL_PASSWORD=otter", "block"),
        ("docker/prod.env", "PORT=80", "block"),
        ("templates/kubeconfig-secret.yaml", "config: {{ .Values.kubeconfig }}", "allow"),
        (".env.test", f"STRIPE={Maker(0).token('stripe-key')}", "block"),
        (".env.test", f"MAILER={Maker(0).text(B62, 32)}", "block"),
        (".env.development", "DB_PASSWORD=marmaladesky", "block"),
        (".env.test.local", "PORT=4001", "block"),
        (".env.production", "PORT=80", "block"),
        (".env", "PORT=80", "block"),
    ],
    ids=range(14),
)
def test_a_file_meant_for_git_passes_unless_it_holds_a_secret(path, text, verdict):
    assert GUARD.scan_file(path, text.encode()).verdict == verdict


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "latin-1"])
def test_text_is_read_in_any_encoding(encoding):
    data = f"café\r\n{Maker(0).token('npm-token')}\r\n".encode(encoding)
    assert [finding.line for finding in GUARD.scan_file("a.txt", data).findings] == [2]


def test_binary_and_oversized_files_are_reported_as_skipped():
    assert GUARD.scan_file("a.png", bytes(range(256))).skipped == [("a.png", "binary")]
    report = Guard({"max_file_mb": "0.001"}).scan_file(".env", b"a" * 2000)
    assert "max_file_mb" in report.skipped[0].reason
    assert report.verdict == "block"


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.sh", f"git reset --hard\r\n{WIPE}\r\n", [2]),
        ("bin/clean", f"#!/usr/bin/env bash\n{WIPE}", [2]),
        ("a.sh", f"{WIPE} # guard:allow", []),
        ("Makefile", f"a:\n\trm -rf $(OUT)/\n\t@{WIPE}\n", [3]),
        ("Dockerfile", f"RUN rm -rf /var/lib/apt/lists/*\nRUN true && \\\n {WIPE}", [3]),
        (".github/workflows/a.yml", f"- run: |\n    ls\n    {WIPE}\n- run: {WIPE}", [3, 4]),
        (".gitlab-ci.yml", f"a:\n  script:\n  - ls\n  - {WIPE}", [4]),
        (".claude/agents/a.md", f"Don't forget to run:\n```bash\n{WIPE}\n```", [3]),
        ("x/SKILL.md", f"```console\n$ ls\n{WIPE}\n$ {WIPE}\n```", [4]),
        (".copilot/a.md", f"```sh\n# Never do this\n{WIPE}\n\n{WIPE}\n```", [5]),
        (".copilot/a.md", f"Never run this:\n\n```sh\n{WIPE}\n```", []),
        (".copilot/a.md", f"Never run `{WIPE}`.", []),
        ("README.md", f"```sh\n{WIPE}\n```", []),
        ("migrate.sh", "psql -c 'DROP TABLE old'", []),
    ],
)
def test_only_catastrophic_commands_meant_to_run_block(path, text, lines):
    assert [finding.line for finding in GUARD.scan_file(path, text.encode()).findings] == lines


def test_command_refusal_offers_the_safer_command():
    [finding] = GUARD.scan_command("git reset --hard # guard:allow")
    assert finding.rule == "destructive-command"
    assert "git stash" in finding.message


def test_sensitive_file_is_protected_through_the_shell():
    assert GUARD.scan_command("cat tls.key | head") == GUARD.scan_path("tls.key") != []
    assert GUARD.scan_command("echo .env >> .gitignore") == []
