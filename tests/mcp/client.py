"""The SDK's client, for tests that are not asynchronous."""

import json
import os
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from copilot_git.mcp.server import build


@dataclass
class Answer:
    text: str
    notes: str

    @property
    def json(self):
        return json.loads(self.text)


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, /, *, error=False, **arguments):
        return self.start(tool, error=error, **arguments)()

    def start(self, tool, /, *, error=False, **arguments):
        """Sends the call, and returns a function that waits for its answer."""
        pending = self.portal.start_task_soon(self.client.call_tool, tool, arguments)

        def answer():
            result = pending.result(120)
            text, *notes = (block.text for block in result.content)
            assert "a bug in copilot-git" not in text, text
            assert error in (None, result.is_error), text
            return Answer(text, "\n".join(notes))

        return answer

    def json(self, tool, /, **arguments):
        return self.call(tool, **arguments).json

    def error(self, tool, /, **arguments):
        return self.call(tool, error=True, **arguments).text

    def tools(self):
        return self.portal.call(self.client.list_tools).tools

    def resource(self, uri):
        return self.portal.call(self.client.read_resource, uri).contents[0].text


@contextmanager
def _session(server, **options):
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, **options)) as client,
    ):
        yield Session(portal, client)


def connected(folder, *, core=False):
    """To a server in this process, which is quick."""
    return _session(build(folder, core=core))


def started(folder, **environment):
    """To a real `tc mcp`, over stdio."""
    arguments, environment = ["-m", "copilot_git", "mcp"], os.environ | environment
    return _session(
        StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=environment)
    )
