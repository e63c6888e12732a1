"""Whether the options protect the files that a call touches."""

from __future__ import annotations

import os

from . import hookio
from .callfiles import files_of
from .pathglob import covered


def objection(event: hookio.Event) -> str:
    """Return why a call must not run, or nothing."""
    project = os.path.realpath(hookio.project_dir(event))
    try:
        reads, writes = files_of(event)
    except RecursionError:
        return "the command is too long or too deeply nested to check."
    secrets, read_only = hookio.list_option("secrets"), hookio.list_option("read_only")
    for path in dict.fromkeys(reads + writes):
        if covered(path, secrets, project):
            return f"{path} may hold secrets, so it is neither read nor edited."
    for path in dict.fromkeys(writes):
        if covered(path, read_only, project):
            return f"{path} may be read, but not edited."
    return ""
