"""One long-lived `jev` process, spoken to in MCP over its stdin and stdout."""

import contextlib
import itertools
import json
import subprocess
import threading
import time
from concurrent.futures import Future
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Twice the longest that Jev waits for a judge by default. A process that is silent for longer is ended.
TIMEOUT_S = 20
# After this many faults in a row the process is left alone for a while, so that they stop costing time.
MAX_FAULTS = 3
PAUSE_S = 300
# The server's own limit. It could not say which request a longer line was.
MAX_LINE_BYTES = 64 * 1024 * 1024


class JevError(Exception):
    """A request got no result. The message says why."""


class Connection:
    """One run of the process. Threads may ask at the same time."""

    def __init__(self, command: list[str], env: dict[str, str]) -> None:
        # In a session of its own, so that Ctrl-C does not reach it. It ends when Hermes does, as its stdin closes.
        self._child = subprocess.Popen(
            command,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._waiting: dict[int, Future[Json]] = {}
        self._writing = threading.Lock()
        threading.Thread(target=self._read, name="jev", daemon=True).start()

    def is_alive(self) -> bool:
        return self._child.poll() is None

    def exchange(self, request_id: int, line: bytes, timeout_s: float) -> Json:
        """Gives the response. Raises `OSError` if the process ends first, or is too slow."""
        response = self._waiting[request_id] = Future()
        # Only a kill can end a write to a full pipe.
        deadline = threading.Timer(timeout_s, self._child.kill)
        deadline.daemon = True
        deadline.start()
        try:
            with self._writing:
                assert self._child.stdin
                self._child.stdin.write(line)
                self._child.stdin.flush()
            return response.result(timeout_s + 1)
        finally:
            deadline.cancel()
            self._waiting.pop(request_id, None)

    def _read(self) -> None:
        for line in self._child.stdout or []:
            with contextlib.suppress(ValueError, KeyError, TypeError):
                message = json.loads(line)
                self._waiting.pop(message["id"]).set_result(message)
        self._child.kill()
        self._child.wait()
        for response in list(self._waiting.values()):
            response.set_exception(OSError("it stopped"))


class JevProcess:
    """Starts the process at the first request, and again after it has died."""

    def __init__(self, launch_file: Path, env: dict[str, str]) -> None:
        self._launch_file = launch_file
        self._env = env
        self._ids = itertools.count(1)
        self._starting = threading.Lock()
        self._connection: Connection | None = None
        self._faults = 0
        self._last_fault_at = 0.0

    def call(self, tool: str, arguments: Json, timeout_s: float = TIMEOUT_S) -> Json:
        answer: Json = self.request("tools/call", {"name": tool, "arguments": arguments}, timeout_s)[
            "structuredContent"
        ]
        return answer

    def request(self, method: str, params: Json, timeout_s: float = TIMEOUT_S) -> Json:
        request_id = next(self._ids)
        message = {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}
        try:
            line = json.dumps(message, default=str, allow_nan=False).encode() + b"\n"
        except (ValueError, TypeError, RecursionError) as error:
            raise JevError("the message cannot be written as JSON") from error
        if len(line) > MAX_LINE_BYTES:
            raise JevError(f"the message is over {MAX_LINE_BYTES // 1024 // 1024} MiB")
        try:
            response = self._connect().exchange(request_id, line, timeout_s)
        except (OSError, ValueError, KeyError) as error:
            self._faults += 1
            self._last_fault_at = time.monotonic()
            raise JevError(f"its process gave no answer ({str(error) or 'too slow'})") from error
        self._faults = 0
        if "error" in response:
            raise JevError(response["error"]["message"])
        result: Json = response["result"]
        return result

    def _connect(self) -> Connection:
        with self._starting:
            if self._connection is None or not self._connection.is_alive():
                if self._faults >= MAX_FAULTS and time.monotonic() - self._last_fault_at < PAUSE_S:
                    raise JevError("its process keeps failing")
                launch = json.loads(self._launch_file.read_text(encoding="utf-8"))
                self._connection = Connection(launch["command"], self._env)
            return self._connection
