"""What the files that git tracks say about a project."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from copilot_git.markdown.encoding import Unreadable
from copilot_git.project_map import manifests
from copilot_git.project_map.manifests import Manifest

_MOST_PACKAGES, _MOST_CONFIGURATION, _MOST_DOCUMENTS, _MOST_ENTRY_POINTS = 20, 15, 10, 10
# Other people's code and test material, which say nothing of the project's own stack.
_ASIDE = r"(?:^|/)(?:node_modules|vendor|third_party|fixtures|testdata|__fixtures__|\.copilot)/"
_FRAMEWORKS = {
    "Node": "next nuxt @remix-run/react astro gatsby @sveltejs/kit svelte react-native expo react "
    "vue @angular/core solid-js @nestjs/core express fastify koa hono electron vite",
    "Python": "django flask fastapi starlette aiohttp tornado streamlit click typer torch "
    "tensorflow jax sqlalchemy",
    "Rust": "actix-web axum rocket warp tauri bevy leptos yew tokio clap",
    "Go": "gin echo fiber chi mux cobra grpc bubbletea",
    "Ruby": "rails sinatra hanami",
    "PHP": "laravel/framework symfony/framework-bundle",
    "JVM": "spring-boot-starter spring-boot-starter-web quarkus-core ktor-server-core",
    "Swift": "vapor",
    "Dart": "flutter",
    "Elixir": "phoenix",
}
_SUFFIXES = {
    "Python": "py",
    "TypeScript": "ts tsx mts",
    "JavaScript": "js jsx mjs cjs",
    "Go": "go",
    "Rust": "rs",
    "Java": "java",
    "Kotlin": "kt",
    "Swift": "swift",
    "Ruby": "rb",
    "PHP": "php",
    "C": "c",
    "C++": "cc cpp cxx",
    "C#": "cs",
    "Dart": "dart",
    "Elixir": "ex exs",
    "Vue": "vue",
    "Svelte": "svelte",
    "Scala": "scala",
    "Shell": "sh bash",
    "SQL": "sql",
    "Terraform": "tf",
}
_CONFIGURATION = (
    r"(?:^|/)(?:Makefile|[Jj]ustfile|Dockerfile|CMakeLists\.txt|(?:docker-)?compose\.ya?ml"
    r"|tsconfig\.json|tox\.ini|setup\.cfg|\.env\.example|\.gitlab-ci\.yml|\.mcp\.json"
    r"|[^/]+\.config\.\w+|\.[a-z]+rc(?:\.\w+)?|[^/]+\.(?:csproj|sln))$"
    r"|^\.github/workflows/[^/]+$|^[^/]+\.(?:toml|ya?ml)$"
)
_DOCUMENTS = r"(?i)(?:^|/)readme(?:\.\w+)?$|^(?:docs?/.+|[^/]+)\.(?:md|mdx|rst|adoc)$"
_ENTRY_POINTS = (
    r"(?:^|/)(?:(?:__main__|main|app|cli|server|manage|wsgi|asgi)\.py|main\.(?:go|rs|c|cpp|dart)"
    r"|(?:main|app|cli|server)\.[cm]?[jt]sx?|Program\.cs|Main\.(?:java|kt)|\w+Application\.java"
    r"|config\.ru|src/(?:index\.[jt]sx?|lib\.rs))$|^index\.(?:[jt]s|php|html)$"
)


@dataclass(frozen=True)
class Package:
    manifest: str
    language: str
    package_manager: str
    frameworks: list[str]


@dataclass(frozen=True)
class Survey:
    """`languages` counts source files."""

    stack: list[Package]
    languages: dict[str, int]
    configuration: list[str]
    documentation: list[str]
    entry_points: list[str]


def survey(root: Path, paths: list[str], warn: Callable[[str], None]) -> Survey:
    own = [path for path in paths if not re.search(_ASIDE, path)]
    own.sort(key=lambda path: (path.count("/"), path))
    declared = [path for path in own if path.rpartition("/")[2] in manifests.READERS]
    read = dict(islice(_read(root, declared, warn), _MOST_PACKAGES))
    named = {
        (Path(path).parent / program).as_posix()
        for path, manifest in read.items()
        for program in manifest.entry_points
    }
    code = [path for path in own if not re.search(r"(?:^|/)(?:tests?|examples?|docs?)/", path)]
    programs = [*(path for path in own if path in named), *_matching(_ENTRY_POINTS, code)]
    configuration = [*(path for path in read if "/" not in path), *_matching(_CONFIGURATION, own)]
    documents = _matching(_DOCUMENTS, own)
    documents.sort(key=lambda path: not path.lower().startswith("readme"))
    return Survey(
        [_package(root, path, manifest) for path, manifest in read.items()],
        _languages(own),
        list(dict.fromkeys([*configuration, *read]))[:_MOST_CONFIGURATION],
        documents[:_MOST_DOCUMENTS],
        list(dict.fromkeys(programs))[:_MOST_ENTRY_POINTS],
    )


def _read(
    root: Path, paths: list[str], warn: Callable[[str], None]
) -> Iterator[tuple[str, Manifest]]:
    for path in paths:
        try:
            if manifest := manifests.read_manifest(root, path):
                yield path, manifest
        except Unreadable as error:
            warn(f"{path}:{error.line}: {error.cause}; it is left out of the stack")


def _package(root: Path, path: str, manifest: Manifest) -> Package:
    names = {*manifest.required, *manifest.optional}
    if manifest.language == "Go":
        names = {re.sub(r"/v\d+$", "", name).rpartition("/")[2] for name in names}
    used = [name for name in _FRAMEWORKS[manifest.language].split() if name in names]
    return Package(path, manifest.language, manifests.package_manager(root, path, manifest), used)


def _languages(paths: list[str]) -> dict[str, int]:
    by_suffix = {suffix: name for name, listed in _SUFFIXES.items() for suffix in listed.split()}
    suffixes = (path.rpartition(".")[2] for path in paths if "." in path)
    return dict(Counter(by_suffix[each] for each in suffixes if each in by_suffix).most_common())


def _matching(pattern: str, paths: list[str]) -> list[str]:
    return list(filter(re.compile(pattern).search, paths))
