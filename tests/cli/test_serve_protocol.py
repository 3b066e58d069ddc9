"""`tripod serve` on the wire, and what it outlives."""

import json
import os
import re
import signal
import subprocess

import pytest
from agent import Wire
from suites import write_scene

ENDLESS = {
    "loop": "while true do end",
    "frames": "scene.box {} function update() while true do end end",
    "shader": """
      scene.box {}
      local slow = renderer.program { source = [[ vec4 fragment(vec2 uv) {
        vec4 sum = vec4(0);
        for (int i = 0; i < 60000; ++i) sum += texture(src, uv + sum.xy);
        return sum; } ]] }
      return { render = function(ctx)
        ctx.enqueue { name = "slow", kind = "fragment", program = slow, inputs = { src = "@scene.color" },
                      output = "@scene.color", phase = "afterLighting" }
      end }""",
}


def exchange(tripod, *lines):
    """Sends everything and closes the input."""
    with tripod.start("serve", stdin=subprocess.PIPE) as server:
        output, _ = server.communicate("\n".join(lines), timeout=120)
    assert server.returncode == 0
    return [json.loads(line) for line in output.splitlines()]


def request(identifier, method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": identifier, "method": method, "params": params})


@pytest.mark.parametrize(
    "asked, given", [("2024-11-05", "2024-11-05"), ("1999-01-01", "2025-11-25"), (7, "2025-11-25")]
)
def test_the_version_is_the_clients_or_else_the_newest(tripod, asked, given):
    (response,) = exchange(tripod, request("first", "initialize", protocolVersion=asked))
    assert (response["id"], response["result"]["protocolVersion"]) == ("first", given)


@pytest.mark.parametrize(
    "line, identifier, code",
    [
        ("{", None, -32700),
        (10000 * "[" + 10000 * "]", None, -32700),
        (request(1, "ping", padding=3_000_000 * "x"), None, -32700),
        ("[]", None, -32600),
        (request(None, "ping"), None, -32600),
        ('{"id": 1, "method": "ping"}', 1, -32600),
        (request(1, "resources/list"), 1, -32601),
        (request(1, "tools/call", name="render"), 1, -32602),
        (request(1, "tools/call", name="capture", arguments=[]), 1, -32602),
        ('{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": 3}', 1, -32602),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_bad_message_gets_its_error_and_the_next_an_answer(tripod, line, identifier, code):
    refusal, answer = exchange(tripod, line, request(2, "ping"))
    assert (refusal.get("id"), refusal["error"]["code"]) == (identifier, code)
    assert answer == {"jsonrpc": "2.0", "id": 2, "result": {}}


def test_only_responses_reach_standard_output_and_all_come_before_the_end(tripod):
    tripod.write("talks.lua", 'print("hello") scene.box {}')
    calls = [request(i, "tools/call", name="describe", arguments={"scene": "talks.lua"}) + "\r" for i in range(3)]
    unanswered = ["", '{"jsonrpc": "2.0", "method": "notifications/news"}', '{"jsonrpc": "2.0", "id": 9, "result": {}}']
    responses = exchange(tripod, *unanswered, *calls)
    assert [(response["id"], response["result"]["isError"]) for response in responses] == [(i, False) for i in range(3)]


@pytest.mark.parametrize("kind", ENDLESS)
def test_an_endless_script_times_out_and_leaves_nothing_running(tripod, kind):
    tripod.write("endless.lua", ENDLESS[kind])
    write_scene(tripod)
    with Wire(tripod, "--timeout", "0.2" if kind != "shader" else "2") as wire:
        wire.call(1, "capture", scene="endless.lua", size="512x512")
        error = wire.report()["error"]
        assert error["code"] == 3 and re.search("timed out|time-out", error["message"])
        wire.send("ping", 2)
        wire.receive()
        assert wire.workers() == []
        wire.call(3, "capture", scene="scene.lua", size="64x64", timeout=600)
        assert wire.report()["captures"][0]["coverage"] > 0


def test_a_cancelled_call_is_stopped_and_never_answered(tripod):
    write_scene(tripod)
    with Wire(tripod) as wire:
        for identifier in (1, 2):
            wire.call(identifier, "capture", scene="scene.lua", size="16x16", frames=1000, frame_limit=1)
        wire.send("ping", 3)
        assert wire.receive()["id"] == 3
        for identifier in (2, 1, 77):
            wire.send("notifications/cancelled", requestId=identifier)
        wire.call(4, "list_views")
        assert wire.receive()["id"] == 4


@pytest.mark.parametrize("fate, message", [(signal.SIGKILL, "ended (Killed)"), (signal.SIGSTOP, "timed out after 3 s")])
def test_a_renderer_that_dies_or_hangs_fails_only_its_call(tripod, fate, message):
    write_scene(tripod)
    with Wire(tripod, "--timeout=3") as wire:
        wire.call(1, "list_views")
        wire.receive()
        (worker,) = wire.workers()
        os.kill(worker, signal.SIGSTOP)
        wire.call(2, "list_views")
        wire.send("ping", 3)
        assert wire.receive()["id"] == 3
        wire.send("ping", 4)
        wire.receive()
        os.kill(worker, fate)
        assert message in wire.report()["error"]["message"]
        wire.call(5, "list_views", timeout=600)
        assert wire.report()["passes"]


def test_one_process_keeps_the_device_through_good_calls_and_bad(tripod):
    write_scene(tripod)
    with Wire(tripod) as wire:
        seen = []
        for identifier, scene in enumerate(("scene.lua", "absent.lua", "scene.lua")):
            wire.call(identifier, "capture", scene=scene, size="16x16")
            assert ("error" in wire.report()) == (scene == "absent.lua")
            seen += wire.workers()
        assert seen == 3 * seen[:1]
