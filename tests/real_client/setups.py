"""What the tests of several clients set up, and ask."""

from copilot_git.hosts import host_named
from copilot_git.hosts.scope import project_scope
from copilot_git.install.doctor.host_checks import check_hosts

TEST_RULES = """\
guard:
  rules:
    - id: no-markers
      pattern: '^touch marker'
      target: command
      message: Markers are not made here.
    - id: few-controls
      pattern: '^touch control'
      target: command
      action: warn
      message: Controls are rarely needed.
"""


def install(project, *hosts, also_global=()):
    project.tc("install", "--no-model", "--no-hooks", *(f"--host={each}" for each in hosts))
    project.commit_all("Install copilot-git")
    for host in also_global:
        project.tc("install", "--no-model", "--global", "--host", host)


def doctors_word(project, host):
    """The host's line of `tc doctor`, without the slow trials."""
    checks = check_hosts(project_scope(project.root), None)
    return next(each for each in checks if each.name == host_named(host).title)
