"""A guard that denies the calls that match rules such as `Bash(terraform destroy *)`."""

from __future__ import annotations

import os

from . import hookio
from .callfiles import files_of
from .commandglob import fits_command
from .pathglob import covered
from .shellcommands import commands_of


def path_patterns(content: str) -> list[str]:
    """In a rule, one slash is the project, two are the root, and a name may be a folder."""
    if content.startswith("/"):
        return [content[1:] if content.startswith("//") else "." + content]
    return [content] if "/" in content else [content, content + "/"]


def breaks(event: hookio.Event, rule: str) -> bool:
    tool, _, content = rule.removesuffix(")").partition("(")
    if tool in ("Bash", "PowerShell"):
        pattern = content[:-2] + " *" if content.endswith(":*") else content
        return any(fits_command(command, pattern) for command in commands_of(event))
    reads, writes = files_of(event)
    project = os.path.realpath(hookio.project_dir(event))
    paths = reads + writes if tool == "Read" else writes
    return any(covered(path, path_patterns(content), project) for path in paths)


def guard(rules: list[str], message: str) -> None:
    event = hookio.read_event()
    try:
        if any(breaks(event, rule) for rule in rules):
            hookio.deny(message)
    except RecursionError:
        hookio.deny("The command is too long or too deeply nested to check.")
