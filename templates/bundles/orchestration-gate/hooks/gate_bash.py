#!/usr/bin/env python3
"""PreToolUse on a shell: keeps the main agent from writing code around the gate."""

from __future__ import annotations

import os

from orchestration_gate_lib import gate, hookio
from orchestration_gate_lib.shellcommands import commands_of, origins
from orchestration_gate_lib.shellfiles import copied, edited, written
from orchestration_gate_lib.shellwords import UNKNOWN


def code_written(event: hookio.Event) -> str:
    """Return a code file that a call writes, or nothing."""
    for command in commands_of(event):
        sources, target = copied(command)
        renames = all(gate.is_code(command.path(source)) for source in sources)
        for file in written(command) + ([] if renames else target):
            if gate.is_code(command.path(file), command.stdout()):
                return file.replace(UNKNOWN, "*")
            if not file.endswith(UNKNOWN):
                continue
            # The name comes from a loop, find or xargs, whose words hint at it.
            hints = [arg for origin in origins(file) for arg in origin.args]
            hints = [hint for hint in hints if os.path.splitext(hint)[1]]
            if code := [hint for hint in hints if gate.is_code(hint)]:
                return code[0].replace(UNKNOWN, "*")
            if not hints and file in edited(command):
                return "files that may be code"
    return ""


def main() -> None:
    event = hookio.read_event()
    if gate.in_subagent(event):
        return
    try:
        if file := code_written(event):
            gate.refuse(f"this command writes {file}.")
    except RecursionError:
        gate.refuse("this command is too long or too deeply nested to check.")


if __name__ == "__main__":
    main()
