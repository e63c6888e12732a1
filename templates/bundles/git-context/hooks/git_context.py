#!/usr/bin/env python3
"""SessionStart, which also fires after a compaction: gives Claude the state of git."""

from __future__ import annotations

import json
import os

from git_context_lib import hookio
from git_context_lib.git import git

BYTES_PER_TOKEN = 3  # Paths and commit ids take more tokens than prose does.
LONGEST_LINE = 120
UNDER_WAY = {
    "rebase-merge": "A rebase",
    "rebase-apply": "A rebase",
    "MERGE_HEAD": "A merge",
    "CHERRY_PICK_HEAD": "A cherry-pick",
    "REVERT_HEAD": "A revert",
    "BISECT_LOG": "A bisect",
}


def size(lines: list[str]) -> int:
    return sum(len(line.encode()) + 1 for line in lines)


def section(title: str, items: list[str], room: int) -> list[str]:
    """Return a title and as many items as fit in some bytes, or nothing."""
    lines = [title]
    for done, item in enumerate(items):
        rest = f"... and {len(items) - done} more"
        if size([*lines, item[:LONGEST_LINE], rest]) > room:
            lines.append(rest)
            break
        lines.append(item[:LONGEST_LINE])
    return lines if items and size(lines) <= room else []


def describe(folder: str, room: int) -> str:
    status = git(folder, "-c", "color.status=false", "status", "--short", "--branch")
    if not status:
        return ""
    branch, *changes = status.splitlines()
    lines = [f"Git branch: {branch[3:]}"[:LONGEST_LINE]]
    state = (git(folder, "rev-parse", "--absolute-git-dir") or "").strip()
    under_way = [
        w for name, w in UNDER_WAY.items() if os.path.exists(os.path.join(state, name))
    ]
    lines += [f"{what} is in progress." for what in under_way[:1]]
    lines += [] if changes else ["The working tree is clean."]
    count = max(int(hookio.number_option("commits")), 0)
    log = git(folder, "log", f"-{count}", "--no-show-signature", "--format=%h %s") or ""
    commits = section(
        "Recent commits:",
        log.splitlines(),
        (room - size(lines)) // (2 if changes else 1),
    )
    lines += section("Uncommitted changes:", changes, room - size(lines + commits))
    return "\n".join(lines + commits).encode()[:room].decode(errors="ignore")


def main() -> None:
    event = hookio.read_event()
    room = max(int(hookio.number_option("max_tokens")), 0) * BYTES_PER_TOKEN
    if text := describe(hookio.current_dir(event), room):
        answer = {"hookEventName": "SessionStart", "additionalContext": text}
        print(json.dumps({"hookSpecificOutput": answer}))


if __name__ == "__main__":
    main()
