"""Talks to `tripod serve`: through the official MCP client, or line by line."""

import base64
import io
import json
import subprocess
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from anyio.from_thread import start_blocking_portal
from conftest import PROGRAM
from mcp import ClientSession, StdioServerParameters, stdio_client
from PIL import Image


@dataclass
class Answer:
    report: dict
    files: list[bytes]
    notes: list[str]

    @property
    def pictures(self):
        """As RGBA integers."""
        return [np.asarray(Image.open(io.BytesIO(file)).convert("RGBA")).astype(int) for file in self.files]

    @property
    def hash(self):
        return self.report["captures"][0]["hash"]


class Agent:
    def __init__(self, portal, session):
        self.portal, self.session = portal, session

    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.session.list_tools).tools}

    def call(self, tool, code=0, on_progress=None, **arguments):
        """Checks the error code, where 0 is for none."""
        result = self.portal.call(lambda: self.session.call_tool(tool, arguments, progress_callback=on_progress))
        first, *rest = result.content
        report = json.loads(first.text)
        assert (result.isError, report.get("error", {}).get("code", 0)) == (code != 0, code), report
        files = [base64.b64decode(block.data, validate=True) for block in rest if block.type == "image"]
        return Answer(report, files, [block.text for block in rest if block.type == "text"])

    def capture(self, scene, **arguments):
        return self.call("capture", scene=scene, **{"size": "64x64"} | arguments)

    def refusal(self, tool, code=2, **arguments):
        return self.call(tool, code=code, **arguments).report["error"]["message"]


@contextmanager
def connect(tripod, *arguments, env=None):
    @asynccontextmanager
    async def session():
        server = StdioServerParameters(
            command=str(PROGRAM), args=["serve", *arguments], env=tripod.env | (env or {}), cwd=tripod.folder
        )
        async with stdio_client(server) as streams, ClientSession(*streams) as client:
            await client.initialize()
            yield client

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(session()) as client:
        yield Agent(portal, client)


class Wire:
    """For what the official client would not send."""

    def __init__(self, tripod, *arguments):
        self.process = tripod.start("serve", *arguments, stdin=subprocess.PIPE, stderr=None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            self.process.kill()

    def send(self, method, identifier=None, **params):
        message = {"jsonrpc": "2.0", "method": method, "params": params}
        print(json.dumps(message | ({} if identifier is None else {"id": identifier})), file=self.process.stdin)
        self.process.stdin.flush()

    def call(self, identifier, tool, **arguments):
        self.send("tools/call", identifier, name=tool, arguments=arguments)

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def report(self):
        return json.loads(self.receive()["result"]["content"][0]["text"])

    def workers(self):
        pid = self.process.pid
        return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
