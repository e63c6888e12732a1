#!/usr/bin/env python3
"""PostToolUse on Edit and Write: formats the file, if its formatter is installed."""

from __future__ import annotations

import os

from auto_format_lib import formatters, hookio

TIME_LIMIT = 25  # Seconds; less than the handler's timeout.


def run(command: list[str], folder: str) -> str:
    """Run a formatter, and return what went wrong, if anything."""
    import subprocess  # Slow to import, and most edits need no formatter.

    is_batch = command[0].endswith((".cmd", ".bat"))
    if is_batch and set(command[-1]) & set('&|<>^%!"'):
        return "Windows would read a part of its name as a command"
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env={**os.environ, "RUSTUP_AUTO_INSTALL": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if done.returncode == 0:
        return ""
    complaint = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    return complaint or f"exit status {done.returncode}"


def main() -> None:
    event = hookio.read_event()
    project = os.path.realpath(hookio.project_dir(event))
    file = str(event["tool_input"].get("file_path", ""))
    path = os.path.realpath(os.path.join(hookio.current_dir(event), file))
    if not os.path.isfile(path):
        return
    skipped, folders = (
        hookio.list_option("skip"),
        formatters.folders_above(path, project),
    )
    command, folder = formatters.formatter(path, folders, skipped)
    if not command or command[0] in skipped:
        return
    ours = [
        f for f in folders if os.path.join(f, "").startswith(os.path.join(project, ""))
    ]
    program = formatters.locate(
        command[0], formatters.own_bins(ours) + os.get_exec_path()
    )
    if program and (failure := run([program, *command[1:], path], folder or project)):
        hookio.tell_user(f"auto-format: {command[0]} failed on {file}: {failure}")


if __name__ == "__main__":
    main()
