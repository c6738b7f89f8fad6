PERMALINK = "Never change generate_permalink: published links depend on its exact output."
ERROR_LESSON = 'On "database is locked", stop the watcher first: it holds the SQLite file open.'
LOCKED = (
    "Exit code 1\nTraceback (most recent call last):\nsqlite3.OperationalError: database is locked"
)


def note(project, name, text, header=""):
    project.write(f".copilot/memories/{name}.md", f"---\ntype: lesson\n{header}\n---\n{text}\n")


def recalled(project, *arguments, **options):
    return [each["id"] for each in project.json("recall", *arguments, **options)]
