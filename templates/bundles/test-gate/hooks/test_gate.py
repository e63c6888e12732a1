#!/usr/bin/env python3
"""Notes the state of the code at each prompt, and checks it on Stop if it has changed."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile

from test_gate_lib import hookio, project

TIME_LIMIT = 570  # Seconds; less than the handler's timeout.
TAIL = 4000  # The characters of output that Claude gets.


def failure_of(command: str, folder: str) -> str:
    """Run the checks, and return how they failed, or nothing."""
    # A pipe would stay open for as long as any process that they leave behind.
    with tempfile.TemporaryFile() as log:
        try:
            status = subprocess.call(
                ["sh", "-c", command],
                cwd=folder,
                env={"CI": "1", "NO_COLOR": "1", **os.environ},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=TIME_LIMIT,
            )
            ending = f"exited with status {status}" if status else ""
        except subprocess.TimeoutExpired:
            ending = f"did not finish in {TIME_LIMIT} seconds"
        log.seek(max(log.seek(0, os.SEEK_END) - TAIL, 0))
        output = log.read().decode(errors="replace").strip()
    return ending and f"`{command}` {ending}:\n{output}"


def save(path: str, code: str, blocks: int) -> None:
    with open(path, "w") as file:
        json.dump([code, blocks], file)


def load(path: str) -> tuple[str, int]:
    """Return the state of the code when it was last seen, and the blocks in this turn."""
    try:
        with open(path) as file:
            code, blocks = json.load(file)
    except (OSError, ValueError):
        return "", 0
    return code, blocks


def on_stop(event: hookio.Event, folder: str, record: str) -> None:
    seen, blocks = load(record)
    command = hookio.option("command") or project.check_command(folder)
    if project.fingerprint(folder) == seen if seen else project.is_clean(folder):
        if blocks:
            hookio.tell_user(f"test-gate: Claude stopped although `{command}` fails.")
        return
    if not command:
        hookio.tell_user(
            "test-gate is off: it found no checks to run. "
            "Name them with: hookpkg update test-gate --set command=COMMAND"
        )
        return
    failure = failure_of(command, folder)
    # Without a record, only the flag shows that this turn has been blocked before.
    repeats = not seen and event.get("stop_hook_active")
    save(record, project.fingerprint(folder), blocks + 1 if failure else 0)
    if failure and (repeats or blocks >= hookio.number_option("max_blocks")):
        hookio.tell_user(f"test-gate: Claude stopped although `{command}` fails.")
    elif failure:
        hookio.block(
            f"test-gate: {failure}\n\nFix this before you stop, or tell the user why you cannot."
        )


def main() -> None:
    event = hookio.read_event()
    folder = hookio.project_dir(event)
    record = os.path.join(hookio.session_dir(event), "code.json")
    if event.get("hook_event_name") == "Stop":
        on_stop(event, folder, record)
    # Claude Code reports a finished background task as a prompt too.
    elif not str(event.get("prompt")).startswith("<task-notification>"):
        save(record, project.fingerprint(folder), 0)


if __name__ == "__main__":
    main()
