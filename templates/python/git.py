"""Asking git about a project, without changing it."""

from __future__ import annotations

import subprocess

TIME_LIMIT = 8  # Seconds.


def git(folder: str, *args: str) -> str | None:
    """Return what a command prints, or None if it fails, as outside a repository."""
    command = ["git", "--no-optional-locks", "-c", "core.quotePath=false", *args]
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace")
