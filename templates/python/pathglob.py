"""Paths as each system spells them, and the patterns that options match them with."""

from __future__ import annotations

import os
from fnmatch import fnmatchcase


def resolve(folder: str, path: str) -> str:
    """Join a path to a folder. On Windows, Git Bash writes C:\\x as /c/x."""
    if os.name == "nt" and path[:1] == "/" and path[1:2].isalpha() and path[2:3] in "/":
        path = f"{path[1]}:/{path[3:]}"
    return os.path.join(folder, path)


def names_in(path: str, fold: bool) -> list[str]:
    text = path.lower() if fold else path
    return [name for name in text.replace("\\", "/").split("/") if name]


def fits(name: str, pattern: str) -> bool:
    """Match one name. Most patterns are ruled out before fnmatch compiles them."""
    parts = pattern.partition("[")[0].replace("?", "*").split("*")
    return all(part in name for part in parts) and fnmatchcase(name, pattern)


def within(path: str, pattern: str, project: str, fold: bool) -> bool:
    """Tell whether a real path is, or lies in, what a pattern names.

    The pattern is absolute or relative to the project. `*` stands for a part of
    one name, and `**` for any number of folders. With fold, case is ignored.
    """
    base, pattern = os.path.realpath(project), resolve("", os.path.expanduser(pattern))
    if os.path.isabs(pattern) or pattern.startswith(("../", "..\\")):
        base, pattern = "", os.path.realpath(os.path.join(base, pattern))
    names, above = names_in(path, fold), names_in(base, fold)
    wanted = names_in(os.path.normpath(pattern), fold)
    return names[: len(above)] == above and starts_with(names[len(above) :], wanted)


def starts_with(names: list[str], pattern: list[str]) -> bool:
    if not pattern:
        return True
    if pattern[0] == "**":
        return any(starts_with(names[i:], pattern[1:]) for i in range(len(names)))
    if not names or not (names[0] == pattern[0] or fits(names[0], pattern[0])):
        return False
    return starts_with(names[1:], pattern[1:])


def matches(path: str, pattern: str, project: str) -> bool:
    """Match a file's name, a folder's name with a slash after it, or a path.

    Case is ignored everywhere, since a teammate's file system may ignore it.
    """
    pattern = pattern.replace("\\", "/")
    names = names_in(path.removeprefix(os.path.join(project, "")), fold=True)
    if "/" not in pattern:
        # Windows opens the same file with trailing dots, spaces or a stream's name.
        name = "".join(names[-1:]).partition("::")[0].rstrip(". ")
        return fits(name, pattern.lower())
    if "/" not in pattern[:-1]:
        return any(fits(name, pattern[:-1].lower()) for name in names)
    return within(path, pattern, project, fold=True)


def covered(path: str, patterns: list[str], project: str) -> bool:
    """Tell whether patterns cover a path, or what it links to. `!` is an exception."""
    for spelling in {os.path.normpath(path), os.path.realpath(path)}:
        hits = [p for p in patterns if matches(spelling, p.lstrip("!"), project)]
        if hits and not hits[-1].startswith("!"):
            return True
    return False
