"""Tasks written by hand, which is much quicker than a command for each."""


def write_tasks(project, **tasks):
    """Each is its id, and its keys as `key: value` with `; ` between them."""
    for name, keys in tasks.items():
        header = "".join(f"{line}\n" for line in keys.split("; "))
        project.write(f".copilot/tasks/{name}.md", f"---\ntitle: Task {name}\n{header}---\n")


def listed(project, *options):
    return " ".join(task["id"] for task in project.json("task", "list", *options))
