import base64
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from copilot_git.guard import Guard
from copilot_git.guard.formats import FORMATS, UNPREFIXED_FORMATS
from tests.guard.credentials import B62, TOKENS, Maker

GUARD = Guard()


def test_every_format_has_a_generator():
    assert set(TOKENS) == {*FORMATS, *UNPREFIXED_FORMATS}


@pytest.mark.parametrize("kind", TOKENS)
def test_format_is_named_and_never_echoed(kind):
    token = Maker(kind).token(kind)
    text = f"first line\nPaste {token} there."
    [finding] = GUARD.scan_text(text, "a.md")
    assert finding[:4] == ("secret-detection", "block", "a.md", 2)
    assert token[-7:] not in finding.message
    assert GUARD.mask(text).endswith(f"[REDACTED:{kind}] there.")


def test_regression_on_made_up_credentials():
    """They are caught and masked clean. The rules were developed with these shapes."""
    texts = [text for _, text in Maker(1).credentials()]
    masked = [GUARD.mask(text) for text in texts]
    assert sum(map(str.__ne__, texts, masked)) >= 0.99 * len(texts)
    assert [text for text in masked if GUARD.scan_text(text)] == []


def test_a_key_in_capitals_is_caught_even_if_it_can_be_read_aloud():
    assert Guard().scan_text("AKIA" + "ZENTIGGNIWAL2QN7")
    assert not Guard().scan_text("AKIA" + "YOURACCESSKEYID0")


def test_random_look_alikes_pass():
    texts = [text for seed in range(5) for text in Maker(seed).look_alikes()]
    assert [text for text in texts if GUARD.scan_text(text)] == []


@pytest.mark.parametrize(
    "text",
    [
        'api_key_env = "PAYMENTS_API_KEY"',
        "https://oauth2:$TOKEN@gitlab.com/a.git",
        "https://ci:${{ secrets.TOKEN }}@github.com/a",
        "postgres://user:password@db.acme.io/shop",
        "postgres://u:<password>@h",
        "http://localhost:3000/users?email=a@b.io",
        "https://registry.acme.io:443/@scope/pkg",
        "file://C:/Users/a@b/x",
        "AKIA" + "IOSFODNN7EXAMPLE",
        "API_KEY=a1b2c3d4e5f6g7h8i9j0",
        'api_key = "your-api-key-here"',
        "key = self._key_from_fd(fd)",
        "pwd = os.getcwd()",
        "If it is large, pass force_zip64 to it.",
        "password: Argon2id",
        "Cookie: sessionid=<your-session>; theme=dark",
        "session_id=" + "7f3a9c1e5b8d" * 2,
        'sql.Open("mysql", "user:password@tcp(127.0.0.1:3306)/db")',
        'fmt.Sprintf("%s:%s@tcp(%s)/%s", user, word, host, name)',
        "password: sha256",
        "password = args[1]",
        "DB_PASSWORD=pass123",
        "log_path = build/x86_64/Release2/obj",
        "sk-learn-compatible-estimators-for-everyone",
        "A key starts with -----BEGIN RSA PRIVATE KEY----- and goes on.",
    ],
)
def test_references_placeholders_and_code_pass(text):
    assert GUARD.scan_text(text) == []


NO_SECRETS = r"""
    share_key = models.UUIDField(default=uuid.uuid4, editable=False)
    $accessToken = JWTFactoryV2::forUser($user);
    $token = \App\OAuth2\PKCEHelper::make();
    config.SecretKey = ulid.NewV7().String()
    api_keys::table.filter(api_keys::org_uuid.eq(id)).first::<Self>(db)
    req.Header.Add("Authorization", "Bearer "+s.cfg.gotifyApiToken)
    $header = 'Bearer '.$this->oauth2Jwt;
    onKeyPressed:e=>Ut.os.isMacOS()||Ut.os.isiOS()?e.a:e.b
    {{ if or .Values.mountToken .Values.kubeRBACProxy.enabled) }}
    clientSecret: $oidc.keycloak.clientSecret
    tool="$(cd "$toolHome" && pwd -P)/javac"
    load run PASS PID77104; nothing leaked
    ui: PASS Firefox128
    --- PASS: TestHTTP2ServerV1 (0.01s)
    PASS src/v2/i18n.test.ts
    | PASS | Safari17 |
    PASS 9f3e7ab41c
    v.test(s)&&(q.user=!0,q.pass=!0)),q);for(n in b)
    l=wn(Ce,{key:(i&&!dt(i)?i:k2)+Xe9},a||[])
    administratorLoginPassword: pgsqlAdminPassword
    | [{{ .Key }}](./values.yaml#L{{ .Line }}) |
    https://books.example.org/b?id=1&sig=guZPXLs1c2Vm7CKRpBD33uZWojQ&hl=en
    key = cache.get_item_api_key('5d1c3949-36fb-4481-9a72-be2ddae2bc05')
    "secretKey": "TajnyKlucz",
    mysql://shop:shoppass@mariadb:3306/shop
    Pass: Edge126!
    PASS: x86_64-gcc13
    SLACK_TOKEN=xoxb-your-bot-token
    MAILCHIMP_API_KEY=your-key-us21
    API_KEY=sk-or-v1-your-key
    client_secret: GOCSPX-xxx-v2
    api-key: bXktYXBpLWtleQ==
    - Email/Password: Web3Auth handles it
    Username and password: Keycloak24
    Refresh token: HMAC-SHA256(userId+nonce)
    token: base64url(sha256(verifier))
    "form.feed_password": "Syotteen-lukijan salasana",
    "password": "Jelszo-visszaallitas",
    <img src="/p/Qm9vN1x7Tq_PWLfHGjYFrrWWIY=/aHR0cHM6Ly9hY21lLmlvL2ZvbGRlci9hLnBuZw==">
    &lt;b&gt;Secret Club&lt;/b&gt;&lt;/li&gt;
    https://codecov.io/gh/a/b/graph/badge.svg?token=qZ7RpwmYmMx2Lk9T
"""


@pytest.mark.parametrize("text", NO_SECRETS.strip().splitlines())
def test_code_reports_and_prose_are_left_as_they_are(text):
    assert GUARD.mask(text) == text


@pytest.mark.parametrize(
    "place",
    [
        *("PASS={}", "PASS: {}", 'PASS: "{}"', "USER bo\nPASS {}", "Email/Password: {}"),
        *("token=&quot;{}", "API_KEY=your-{}", 'password = "{} and more"', "pwd {}"),
    ],
)
def test_a_secret_is_still_found_where_look_alikes_pass(place):
    assert GUARD.scan_text(place.format("x7K" + Maker(7).text(B62, 21)))


@pytest.mark.parametrize("start", ["postgres://app", "redis://", "made-up+tls://me"])
def test_url_password_is_masked_in_any_scheme(start):
    url = f"{start}:{Maker(2).text(B62, 10)}@host/db"
    assert [finding.rule for finding in GUARD.scan_text(url)] == ["credential-url"]
    assert GUARD.mask(url) == f"{start}:[REDACTED:url-password]@host/db"


@pytest.mark.parametrize(
    ("place", "length"),
    [
        ("Cookie: theme=dark; _shop_session={}; lang=en", 32),
        ("curl -b 'PHPSESSID={}' https://acme.io", 26),
        ("Set-Cookie: connect.sid={}; HttpOnly", 40),
        ('SESSION_COOKIE="{}"', 32),
        ("AZURE_PAT={}", 52),
        ("gh secret set DEPLOY --body {}", 32),
        ("https://acme.azurewebsites.net/api/sync?code={}", 54),
        ('dsn := "app:{}@tcp(db.internal:3306)/shop"', 12),
        ("app:{}@/shop?parseTime=true", 12),
        ("DB_PASSWORD={}", 6),
        ('"password": "{}",', 7),
        ("DB_PASS={}", 7),
        ("db.acme.io:5432:shop:app:{}", 14),
        ("requirepass {}", 20),
        ("curl -u bo:{} https://acme.io", 14),
        ("mysql -u root -p{} shop", 14),
        ("mongosh -u app -p {}", 14),
        ("sqlcmd -S db -U sa -P '{}'", 14),
        ("ldapsearch -D cn=admin -w {}", 14),
        ("echo {} | docker login -u bo --password-stdin", 14),
        ("echo 'bo:{}' | chpasswd", 14),
        ("htpasswd -b users bo {}", 14),
        ("openssl pkcs12 -passin pass:{}", 14),
        ("keytool -list -storepass {}", 14),
        ('requests.get(url, auth=("bo", "{}"))', 14),
        ('smtp.login("bo@acme.io", "{}")', 14),
        ('DriverManager.getConnection(url, "app", "{}");', 14),
        ('variable "db_password" {{\n  default = "{}"\n}}', 14),
    ],
)
def test_only_the_secret_is_masked_in_its_customary_place(place, length):
    masked = GUARD.mask(place.format("x7K" + Maker(6).text(B62, length - 3)))
    assert re.sub(r"\[REDACTED:[\w-]+\]", "?", masked) == place.format("?")


def test_whole_key_block_is_masked_however_it_is_written():
    key = Maker(3).pem()
    encoded = base64.b64encode(key.encode()).decode()
    for form in (key, key.replace("\n", "\r\n  "), json.dumps(key)[1:-1], encoded):
        assert GUARD.mask(f"before {form} after") == "before [REDACTED:private-key] after"


def test_secret_at_the_end_of_a_long_line_of_keywords_is_found():
    text = "token=" * 20_000 + f" api_key={Maker(4).text(B62, 32)}"
    assert len(GUARD.scan_text(text)) == 1


def test_clean_scan_imports_nothing_heavy():
    code = "import sys, copilot_git.guard as g; g.Guard().scan_text('hi'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"dataclasses", "inspect", "yaml", "pathspec", "hashlib"}.isdisjoint(loaded)


def test_real_backlog_raises_no_alarm():
    corpus = Path(__file__).parents[3] / "shared/data/backlog/corpus.jsonl"
    if not corpus.exists():
        pytest.skip("the backlog corpus is absent")
    tasks = map(json.loads, corpus.read_text(encoding="utf-8").splitlines())
    assert [t["id"] for t in tasks if GUARD.scan_text(f"{t['title']}\n{t['text']}")] == []


def test_a_bar_ends_a_table_cell_and_an_alternative():
    password = Maker(5).text(B62, 16)
    assert GUARD.mask(f"|password|{password}|Bo|") == "|password|[REDACTED:password]|Bo|"
    assert GUARD.scan_text(r"(?:\.htpasswd|\.password|\.s3cfg|\.netrc2)") == []


def test_our_own_source_raises_no_alarm():
    files = (Path(__file__).parents[2] / "copilot_git").rglob("*.py")
    assert [file.name for file in files if GUARD.scan_text(file.read_text("utf-8"))] == []
