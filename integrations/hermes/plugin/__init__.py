"""Jev for Hermes. This only relays: the `jev` process makes every decision."""

import json
import logging
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Protocol

from hermes_constants import get_hermes_home

from .process import JevError, JevProcess, Json
from .relay import Relay

TOOLSET = "jev_layer"
# A first code search builds its index.
TOOL_TIMEOUT_S = 120

logger = logging.getLogger(__name__)


class PluginContext(Protocol):
    """The part of Hermes's plugin API that we use."""

    def register_hook(self, hook_name: str, callback: Callable[..., object]) -> None: ...
    def register_middleware(self, kind: str, callback: Callable[..., object]) -> None: ...
    def register_tool(self, name: str, toolset: str, schema: Json, handler: Callable[..., str]) -> None: ...


def register(ctx: PluginContext) -> None:
    cases = get_hermes_home() / "jev-layer" / "replay" / "cases.jsonl"
    process = JevProcess(Path(__file__).with_name("launch.json"), {"JEV_REPLAY_CASES": str(cases), **os.environ})
    relay = Relay(process)
    for name, hook in relay.hooks().items():
        ctx.register_hook(name, hook)
    # Unlike `transform_tool_result`, this sees every tool, and no other plugin's answer can displace ours.
    ctx.register_middleware("tool_execution", relay.tool_execution)

    try:
        tools = process.request("tools/list", {})["tools"]
    except JevError as error:
        # Hermes would drop a plugin that raises, and the guards with it.
        logger.warning("Jev's tools are not available: %s", error)
        return
    for tool in tools:
        schema = {"name": tool["name"], "description": tool["description"], "parameters": tool["inputSchema"]}
        ctx.register_tool(tool["name"], TOOLSET, schema, partial(run_tool, process, tool["name"]))


def run_tool(process: JevProcess, name: str, args: Json, **_: object) -> str:
    try:
        return json.dumps(process.call(name, {"harness": "hermes", **args}, TOOL_TIMEOUT_S), ensure_ascii=False)
    except JevError as error:
        return json.dumps({"error": str(error)}, ensure_ascii=False)
