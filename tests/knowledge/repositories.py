"""Knowledge repositories for tests."""

import json

from tests.projects import Project

MANIFEST = "knowledge-manifest.json"


class Knowledge(Project):
    def __init__(self, root, **keys):
        super().__init__(root)
        self.manifest(**keys)

    def manifest(self, **keys):
        self.write(MANIFEST, json.dumps({"version": "1.0", "name": "acme", **keys}, indent=2))

    def extension(self, name, text):
        self.write(
            f".claude/extensions/{name}",
            text if isinstance(text, str | bytes) else json.dumps(text),
        )

    def skill(self, name, body):
        self.write(f"skills/{name}/SKILL.md", f"---\nname: {name}\ndescription: Ours.\n---\n{body}")


def shared(project, **keys):
    return Knowledge(project.root / "docs/shared", **keys)


def personal(home, **keys):
    return Knowledge(home / ".claude/knowledge", **keys)
