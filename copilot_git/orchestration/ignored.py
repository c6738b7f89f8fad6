"""Tells the ignored files that someone made from those that a build makes again."""

import filecmp
from pathlib import Path

from copilot_git.git.status import status
from copilot_git.links import is_link

# As in a .gitignore. What is not listed counts as someone's work.
_BUILD_PRODUCTS = """
build/ dist/ out/ target/ obj/ _build/ .build/ DerivedData/ cmake-build-*/ .gradle/ .dart_tool/
node_modules/ bower_components/ Pods/ .venv/ venv/ .tox/ .nox/ .eggs/ *.egg-info/ __pycache__/
.cache/ .*_cache/ .*-cache/ .hypothesis/ .next/ .nuxt/ .svelte-kit/ .turbo/ .vite/ .angular/
coverage/ htmlcov/ .nyc_output/ .coverage .coverage.* coverage.xml .eslintcache *.tsbuildinfo
*.pyc *.pyo *.o *.obj *.a *.so *.dylib *.dll *.class .DS_Store Thumbs.db
"""


def ignored_work(root: Path, home: Path) -> list[str]:
    """The ignored files and folders of `root` that are neither built nor copied from `home`."""
    from pathspec import GitIgnoreSpec

    built = GitIgnoreSpec.from_lines(_BUILD_PRODUCTS.split())
    ignored = (each.path for each in status(root, "--ignored=matching") if each.state == "!!")
    return [
        path
        for path in ignored
        if not built.match_file(path) and not _is_replaceable(root / path, home / path)
    ]


def _is_replaceable(place: Path, at_home: Path) -> bool:
    try:
        if is_link(place):
            return True
        if place.is_dir():
            return all(_is_replaceable(each, at_home / each.name) for each in place.iterdir())
        # If `at_home` is a symlink to this file, it is not a copy.
        return not place.samefile(at_home) and filecmp.cmp(place, at_home, shallow=False)
    except OSError:
        return False
