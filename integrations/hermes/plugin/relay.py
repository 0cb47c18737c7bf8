"""Passes Hermes's events to the process, and its answers back."""

import contextlib
import json
import logging
import os
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from . import facts
from .process import JevProcess, Json

EVENT_TOOL = "hermes_event"
# Hermes reviews a finished run in this thread, under the session's own id.
REVIEW_THREAD = "bg-review"

logger = logging.getLogger(__name__)


@dataclass
class Session:
    id: str
    cwd: str
    platform: str
    has_rules: bool = False
    was_warned: bool = False


class Relay:
    def __init__(self, process: JevProcess) -> None:
        self._process = process
        self._sessions: dict[str, Session] = {}
        # A subagent's id leads to its parent's session.
        self._parents: dict[str, Session] = {}
        # A script's calls name only their task.
        self._by_task: dict[str, Session] = {}
        self._review_tasks: set[str] = set()

    def hooks(self) -> dict[str, Callable[..., object]]:
        return {
            "subagent_start": self.subagent_start,
            "pre_llm_call": self.pre_llm_call,
            "post_api_request": self.post_api_request,
            "pre_tool_call": self.pre_tool_call,
            "post_tool_call": self.post_tool_call,
            "pre_verify": self.pre_verify,
            "transform_llm_output": self.transform_llm_output,
        }

    def subagent_start(self, **hook: Any) -> None:
        self._parents[hook["child_session_id"]] = self._session({"session_id": hook["parent_session_id"]})

    def pre_llm_call(self, **hook: Any) -> object:
        if threading.current_thread().name == REVIEW_THREAD:
            self._review_tasks.add(hook["task_id"])
        return self._tell(hook, {"type": "prompt", "content": hook.get("user_message")})

    def post_api_request(self, **hook: Any) -> None:
        calls = hook["assistant_message"].tool_calls or []
        self._tell(hook, {"type": "response", "call_ids": [call.id for call in calls]})

    def pre_tool_call(self, **hook: Any) -> object:
        return self._guard(hook, {"type": "call"}, lambda why: {"action": "block", "message": f"[jev] Not run. {why}"})

    def tool_execution(self, next_call: Callable[[], object], **hook: Any) -> object:
        result = next_call()
        # A result with an image is no text.
        event = {"type": "result", "result": result if isinstance(result, str) else None}
        changed = self._guard(hook, event, lambda why: json.dumps({"error": f"[jev] Result withheld. {why}"}))
        return result if changed is None else changed

    def post_tool_call(self, **hook: Any) -> None:
        if hook.get("status") in ("blocked", "cancelled"):
            self._tell(hook, {"type": "refused", "id": hook.get("tool_call_id"), "reason": hook.get("error_message")})

    def pre_verify(self, **hook: Any) -> object:
        return self._tell(hook, {"type": "stopping", "text": hook.get("final_response")})

    def transform_llm_output(self, **hook: Any) -> object:
        return self._tell(hook, {"type": "reply", "text": hook.get("response_text")})

    def _tell(self, hook: Json, event: Json) -> object:
        """For the main agent's events. A fault costs only the advice."""
        if self._is_nested(hook):
            return None
        session = self._session(hook)
        try:
            return self._send(session, event)
        except Exception as error:
            self._warn(session, error)
            return None

    def _guard(self, hook: Json, event: Json, refuse: Callable[[str], object]) -> object:
        """For any agent's calls. Hermes goes on when a hook raises, so with rules in force a fault must refuse."""
        session = None
        try:
            session = self._session(hook)
            tool = hook["tool_name"]
            call = {
                "id": hook.get("tool_call_id"),
                "tool": tool,
                "args": hook.get("args"),
                "cwd": facts.working_folder(hook.get("task_id") or "", tool),
                "is_nested": self._is_nested(hook) or not hook.get("tool_call_id"),
                "can_ask": facts.asks_user(),
            }
            return self._send(session, {**event, **call})
        except Exception as error:
            session = session or Session("", os.getcwd(), "")
            self._warn(session, error)
            if session.has_rules or facts.has_rule_files(session.cwd):
                return refuse(f"Jev could not check your presets and bans: {error}. Run `jev doctor`.")
            return None

    def _send(self, session: Session, event: Json) -> object:
        message: Json = {"session_id": session.id, "event": event}
        answer = self._process.call(EVENT_TOOL, message)
        if answer.get("needs_start"):
            start = {
                "cwd": session.cwd,
                "platform": session.platform,
                "skills": or_nothing(facts.skills),
                "messages": or_nothing(lambda: facts.saved_messages(session.id)),
            }
            answer = self._process.call(EVENT_TOOL, {**message, "start": start})
        session.has_rules = answer["has_rules"]
        show(session, answer["lines"])
        return answer.get("value")

    def _session(self, hook: Json) -> Session:
        session_id, task_id = hook.get("session_id") or "", hook.get("task_id") or ""
        known = self._parents.get(session_id) or self._sessions.get(session_id)
        session = known if session_id else self._by_task.get(task_id)
        if session is None:
            session = Session(session_id or task_id, facts.working_folder(task_id), "")
            self._sessions[session.id] = session
        if not session.platform:
            session.platform = hook.get("platform") or ""
        self._by_task[task_id] = session
        return session

    def _is_nested(self, hook: Json) -> bool:
        return (
            hook.get("session_id") in self._parents
            or hook.get("task_id") in self._review_tasks
            or threading.current_thread().name == REVIEW_THREAD
        )

    def _warn(self, session: Session, error: Exception) -> None:
        logger.warning("Jev missed an event: %s", error)
        if not session.was_warned:
            session.was_warned = True
            show(session, [f"Jev missed an event: {error}. Run `jev doctor` if this recurs."])


def or_nothing(read: Callable[[], list[Json]]) -> list[Json]:
    """A session, and so its guards, can start without this."""
    try:
        return read()
    except Exception:
        logger.warning("Jev starts without some of what Hermes has saved", exc_info=True)
        return []


def show(session: Session, lines: list[str]) -> None:
    for line in lines:
        if session.platform == "cli":
            # A terminal that cannot be written to must not cost a guard its answer.
            with contextlib.suppress(OSError, ValueError):
                print(line, file=sys.stderr)
        else:
            logger.info("%s", line)
