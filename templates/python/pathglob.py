"""Matching a path against a folder that an option names."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase


def fits(name: str, pattern: str) -> bool:
    """Match one name. Most patterns are ruled out before fnmatch compiles them."""
    parts = pattern.partition("[")[0].replace("?", "*").split("*")
    return all(part in name for part in parts) and fnmatchcase(name, pattern)


def within(path: str, pattern: str, project: str) -> bool:
    """Tell whether a real path is, or lies in, what a pattern names.

    The pattern is absolute or relative to the project. `*` stands for a part of
    one name, and `**` for any number of folders.
    """
    base, pattern = os.path.realpath(project), os.path.expanduser(pattern)
    if os.path.isabs(pattern) or pattern.startswith("../"):
        base, pattern = os.sep, os.path.realpath(os.path.join(base, pattern))
    base = os.path.join(base, "")
    if not path.startswith(base):
        return False
    wanted = os.path.normpath(pattern).strip(os.sep).split(os.sep)
    return starts_with(path[len(base) :].split(os.sep), wanted)


def starts_with(names: list[str], pattern: list[str]) -> bool:
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(starts_with(names[i:], pattern[1:]) for i in range(len(names)))
    if not names or not (names[0] == pattern[0] or fits(names[0], pattern[0])):
        return False
    return starts_with(names[1:], pattern[1:])
