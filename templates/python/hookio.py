"""What Claude Code gives a plugin's hook: the event, the options and two folders."""

from __future__ import annotations

import json
import os
import sys
import time

# Stop before the event is read, so that python.sh can give it to another interpreter.
if sys.hexversion < 0x03090000:
    sys.exit(f"{sys.executable} is older than Python 3.9")

TYPE_CHECKING = False  # Importing typing would cost more than the hook itself.
if TYPE_CHECKING:
    from typing import Any

    Event = dict[str, Any]

SESSION_LIFE = 7 * 24 * 60 * 60  # Seconds.
MANIFEST = os.path.abspath(
    os.path.join(__file__, "../../../.claude-plugin/plugin.json")
)


def read_event() -> Event:
    """Return the event, which always has a tool_input, or fail without blocking."""
    try:
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    except ValueError as error:
        sys.exit(f"{sys.argv[0]}: standard input is not JSON: {error}")
    if not isinstance(event, dict):
        sys.exit(f"{sys.argv[0]}: standard input is not a JSON object")
    if not isinstance(event.get("tool_input"), dict):
        event["tool_input"] = {}
    return event


def default(key: str) -> str:
    """Return an option's default, which Claude Code does not apply for hooks."""
    with open(MANIFEST, "rb") as manifest:
        return str(json.load(manifest)["userConfig"][key]["default"])


def option(key: str) -> str:
    value = os.environ.get("CLAUDE_PLUGIN_OPTION_" + key.upper())
    return default(key) if value is None else value.strip()


def list_option(key: str) -> list[str]:
    return [item.strip() for item in option(key).split(",") if item.strip()]


def number(value: object) -> float | None:
    """Return the finite number that a value is, or spells."""
    try:
        result = float(str(value))
    except ValueError:
        return None
    return result if abs(result) < float("inf") else None


def number_option(key: str) -> float:
    value = number(option(key))
    return float(default(key)) if value is None else value


def project_dir(event: Event) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd") or os.getcwd()


def current_dir(event: Event) -> str:
    return str(event.get("cwd") or project_dir(event))


def data_file(name: str) -> str:
    """Return the path of a file in the plugin's data folder, which it creates."""
    folder = os.environ.get("CLAUDE_PLUGIN_DATA")
    if not folder:
        sys.exit(f"{sys.argv[0]}: CLAUDE_PLUGIN_DATA is not set")
    os.makedirs(folder, exist_ok=True)
    return os.path.join(folder, name)


def session_dir(event: Event) -> str:
    """Return a folder for this conversation's state. A new one clears out the old."""
    sessions = data_file("sessions")
    session = "session-" + str(event.get("session_id", "")).replace(os.sep, "%")
    folder = os.path.join(sessions, session)
    if not os.path.isdir(folder):
        os.makedirs(folder, exist_ok=True)
        remove_stale(sessions)
    return folder


def remove_stale(sessions: str) -> None:
    for entry in os.scandir(sessions):
        try:
            if entry.stat().st_mtime < time.time() - SESSION_LIFE:
                for file in os.scandir(entry):
                    os.remove(file)
                os.rmdir(entry)
        except OSError:
            continue  # Another conversation is removing it.


def tell_user(message: str) -> None:
    print(json.dumps({"systemMessage": message}))


def block(reason: str) -> None:
    """Keep Claude from stopping or, after a tool call, give it feedback."""
    print(json.dumps({"decision": "block", "reason": reason}))


def deny(reason: str) -> None:
    """Refuse a tool call. Exit 2 would also quote the hook's command to Claude."""
    answer = {
        "hookEventName": "PreToolUse",
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }
    print(json.dumps({"hookSpecificOutput": answer}))
