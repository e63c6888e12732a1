"""The files that a tool call reads and writes."""

from __future__ import annotations

import os

from . import hookio
from .pathglob import fits, resolve


def with_matches(paths: list[str], unknown: str) -> list[str]:
    """Return paths, and the files that a wildcard in their last name matches now."""
    # A wildcard may match nothing, so that .env* is .env too.
    found = [path.replace(unknown, "*").rstrip("*") for path in paths]
    for folder, name in map(os.path.split, dict.fromkeys(paths)):
        if not any(mark in name for mark in "*?["):
            continue
        try:
            entries = os.listdir(folder)
        except (OSError, ValueError):
            continue
        found += [
            os.path.join(folder, entry)
            for entry in entries
            if fits(entry, name) and (name[0] == "." or entry[0] != ".")
        ]
    return found


def files_of_shell(event: hookio.Event) -> tuple[list[str], list[str]]:
    # Only a shell's call pays for its grammar.
    from .shellcommands import commands_of
    from .shellfiles import copied, printed, sent, spellings, touched, written
    from .shellwords import UNKNOWN

    reads, writes = [], []
    for command in commands_of(event):
        sources, target = copied(command)
        taken = printed(command) + sent(command) + sources
        reads += [command.path(name) for file in taken for name in spellings(file)]
        changed = written(command) + touched(command) + target
        writes += [command.path(name) for file in changed for name in spellings(file)]
    return with_matches(reads, UNKNOWN), with_matches(writes, UNKNOWN)


def files_of(event: hookio.Event) -> tuple[list[str], list[str]]:
    """Return the files that a call reads, and those that it writes."""
    given, cwd = event["tool_input"], hookio.current_dir(event)
    if "command" in given:
        return files_of_shell(event)
    keys = ("file_path", "notebook_path", "path", "glob")
    named = [str(given[key]).replace("\0", "") for key in keys if given.get(key)]
    paths = [resolve(cwd, os.path.expanduser(path)).rstrip("*") for path in named]
    return (paths, []) if event.get("tool_name") in ("Read", "Grep") else ([], paths)
