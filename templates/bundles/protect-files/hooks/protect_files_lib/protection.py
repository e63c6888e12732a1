"""Which files a call touches, and whether the options protect them."""

from __future__ import annotations

import os

from . import hookio
from .pathglob import fits, within


def matches(path: str, pattern: str, project: str) -> bool:
    inside = path.removeprefix(os.path.join(project, ""))
    names = inside.lower().split(os.sep)  # Some file systems ignore case.
    if "/" not in pattern:
        return fits(names[-1], pattern.lower())
    if "/" not in pattern[:-1]:
        return any(fits(name, pattern[:-1].lower()) for name in names)
    return within(path, pattern, project)


def protected_by(option: str, path: str, project: str) -> bool:
    """Tell whether an option's patterns cover a path, or what it links to."""
    patterns = hookio.list_option(option)
    for spelling in {os.path.normpath(path), os.path.realpath(path)}:
        hits = [p for p in patterns if matches(spelling, p.lstrip("!"), project)]
        if hits and not hits[-1].startswith("!"):
            return True
    return False


def with_matches(paths: list[str], unknown: str) -> list[str]:
    """Return paths, and the files that a wildcard in their last name matches now."""
    found = [path.replace(unknown, "*") for path in paths]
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


def files_of_bash(script: str, cwd: str) -> tuple[list[str], list[str]]:
    # Only a Bash call pays for the shell's grammar.
    from .shellcommands import commands
    from .shellfiles import copied, printed, sent, touched, written
    from .shellwords import UNKNOWN

    reads, writes = [], []
    for command in commands(script, cwd):
        sources, target = copied(command)
        taken = printed(command) + sent(command) + sources
        reads += [command.path(file) for file in taken]
        changed = written(command) + touched(command) + target
        writes += [command.path(file) for file in changed]
    return with_matches(reads, UNKNOWN), with_matches(writes, UNKNOWN)


def files_of(event: hookio.Event, cwd: str) -> tuple[list[str], list[str]]:
    """Return the files that a call reads, and those that it writes."""
    tool, given = event.get("tool_name"), event["tool_input"]
    if tool == "Bash":
        return files_of_bash(str(given.get("command", "")), cwd)
    keys = ("file_path", "notebook_path", "path", "glob")
    named = [str(given[key]).replace("\0", "") for key in keys if given.get(key)]
    paths = [os.path.join(cwd, os.path.expanduser(path)) for path in named]
    return (paths, []) if tool in ("Read", "Grep") else ([], paths)


def objection(event: hookio.Event) -> str:
    """Return why a call must not run, or nothing."""
    project = os.path.realpath(hookio.project_dir(event))
    try:
        reads, writes = files_of(event, event.get("cwd") or project)
    except RecursionError:
        return "the command is too long or too deeply nested to check."
    for path in dict.fromkeys(reads + writes):
        # A wildcard may match nothing, so that .env* is .env too.
        if protected_by("secrets", path.rstrip("*"), project):
            return f"{path} may hold secrets, so it is neither read nor edited."
    for path in dict.fromkeys(writes):
        if protected_by("read_only", path, project):
            return f"{path} may be read, but not edited."
    return ""
