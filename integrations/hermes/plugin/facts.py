"""What Hermes knows, and passes to no hook."""

import json
import os
from contextlib import closing
from pathlib import Path

from hermes_constants import get_hermes_home

from .process import Json

MESSAGE_FIELDS = ("role", "content", "tool_calls", "tool_call_id", "timestamp")
RULE_FILES = (".contexty/permissions.json", ".contexty/bans.json")

# Hermes's tools are imported on use, since it loads plugins while it is still importing them.


def working_folder(task_id: str, tool: str = "") -> str:
    """Where a relative path starts. A `cd` in the terminal moves it, for the file tools too."""
    from tools.approval import get_current_session_key
    from tools.terminal_tool import get_session_cwd

    terminal = get_session_cwd(get_current_session_key(default="") or task_id) if tool == "terminal" else None
    return os.path.abspath(
        os.path.expanduser(terminal or get_session_cwd(task_id) or os.environ.get("TERMINAL_CWD") or ".")
    )


def asks_user() -> bool:
    """False where Hermes would answer a question with yes by itself."""
    from tools.approval import is_approval_bypass_active

    return not is_approval_bypass_active()


def skills() -> list[Json]:
    from tools.skills_tool import skills_list

    return list(json.loads(skills_list()).get("skills", []))


def saved_messages(session_id: str) -> list[Json]:
    from hermes_state import SessionDB

    path = get_hermes_home() / "state.db"
    if not path.exists():
        return []
    with closing(SessionDB(path, read_only=True)) as database:
        return [{name: row.get(name) for name in MESSAGE_FIELDS} for row in database.get_messages(session_id)]


def has_rule_files(cwd: str) -> bool:
    """For when the process cannot say whether there are rules."""
    for folder in (Path(cwd), *Path(cwd).parents):
        if any(os.path.lexists(folder / name) for name in RULE_FILES):
            return True
        if os.path.lexists(folder / ".git"):
            break
    return False
