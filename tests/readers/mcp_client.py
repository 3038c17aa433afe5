"""Drives `droidagent mcp` with the official client: python mcp_client.py DROIDAGENT APK FOLDER. Prints each result as JSON."""

import asyncio
import json
import os
import sys

from mcp import ClientSession, MCPError, StdioServerParameters
from mcp.client.stdio import stdio_client


def as_json(model):
    return model.model_dump(mode="json", by_alias=True)


async def cancel_exploring(session, folder):
    """Starts ten minutes of exploring, queues an action behind it, and cancels both once the run has made progress."""
    progress = []
    has_acted = asyncio.Event()

    async def on_progress(seconds, _total, message):
        progress.append([seconds, message])
        if " action" in message:
            has_acted.set()

    arguments = {"seconds": 600, "out": f"{folder}/cancelled"}
    exploring = asyncio.create_task(session.call_tool("explore", arguments, progress_callback=on_progress))
    await asyncio.wait_for(has_acted.wait(), 300)
    queued = asyncio.create_task(session.call_tool("act", {"action": "touch", "target": "New note"}))
    # Once the server has answered this, it has read the call before it.
    await asyncio.sleep(0)
    await session.list_tools()
    for task in (queued, exploring):
        task.cancel()
        await asyncio.wait([task])
    return progress


async def main(program, apk, folder):
    script = f"{folder}/note.yaml"
    calls = [
        ("no app", "read_screen", {}),
        ("no file", "open_app", {"apk": f"{folder}/absent.apk"}),
        ("open", "open_app", {"apk": apk}),
        ("no ref", "act", {"action": "touch", "target": "e99"}),
        ("denied", "act", {"action": "touch", "target": "Sync now"}),
        ("bad step", "play_steps", {"steps": [{"touch": "New note"}, {"fly": "up"}]}),
        ("stuck", "play_steps", {"steps": [{"touch": "e1"}, "back", {"wait": "1s"}, {"touch": "Fly"}, "rotate"]}),
        ("undo too many", "undo_steps", {"count": 9}),
        ("undo", "undo_steps", {"count": 3}),
        ("new", "act", {"action": "touch", "target": "New note"}),
        ("type", "act", {"action": "set_text", "target": "Title", "text": "Tea ${PIN}"}),
        ("save", "act", {"action": "touch", "target": "Save"}),
        ("expect", "act", {"action": "expect", "text": "Tea ${PIN}"}),
        ("count", "act", {"action": "expect", "target": {"matches": "^Tea", "role": "row", "count": 2}}),
        ("picture", "screenshot", {}),
        ("crash", "play_steps", {"steps": [{"touch": {"resource_id": "new_note"}}, "rotate", "back"]}),
        ("steps", "list_steps", {}),
        ("log", "read_log", {"lines": 200}),
        ("filtered log", "read_log", {"level": "E", "tag": "AndroidRuntime", "matches": "FATAL"}),
        ("script", "save_script", {"path": script}),
        ("replay", "replay", {"path": script}),
        ("explore", "explore", {"seconds": 2, "out": f"{folder}/run"}),
        ("intent", "act", {"action": "open", "activity": ".AboutActivity"}),
        ("bad update", "open_app", {"apk": f"{folder}/absent.apk", "keep_data": True}),
        ("update", "open_app", {"apk": apk, "keep_data": True}),
        ("reload", "open_app", {}),
    ]
    arguments = ["mcp", "--device", "jvm", "--secret", "PIN", "--deny", "sync"]
    results = {}
    async with (
        stdio_client(StdioServerParameters(command=program, args=arguments, env=dict(os.environ))) as (read, write),
        ClientSession(read, write) as session,
    ):
        await session.initialize()
        results["tools"] = {tool.name: as_json(tool) for tool in (await session.list_tools()).tools}
        for label, name, values in calls:
            results[label] = as_json(await session.call_tool(name, values))
        try:
            await session.call_tool("fly", {})
        except MCPError as error:
            results["no tool"] = as_json(error.error)
        results["progress"] = await cancel_exploring(session, folder)
        results["after cancelling"] = as_json(await session.call_tool("read_screen", {}))
    print(json.dumps(results))


asyncio.run(main(*sys.argv[1:]))
