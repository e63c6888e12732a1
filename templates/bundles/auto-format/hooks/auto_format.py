#!/usr/bin/env python3
"""PostToolUse on Edit and Write: formats the file, if its formatter is installed."""

from __future__ import annotations

import json
import os
import re

from auto_format_lib import hookio

TIME_LIMIT = 25  # Seconds; less than the handler's timeout.
PRETTIER = (
    *(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".html"),
    *(".css", ".scss", ".less", ".json", ".jsonc", ".yaml", ".yml", ".md", ".mdx"),
    ".graphql",
)
PROJECT_BINS = ("node_modules/.bin", ".venv/bin", "venv/bin")


def folders_above(path: str) -> list[str]:
    parent = os.path.dirname(path)
    return [] if parent == path else [parent, *folders_above(parent)]


def texts_above(path: str, name: str) -> str:
    """Return the files of this name in the folders above a path, nearest first."""
    texts = []
    for folder in folders_above(path):
        if os.path.isfile(os.path.join(folder, name)):
            with open(os.path.join(folder, name), errors="replace") as file:
                texts.append(file.read())
    return "\n".join(texts)


def formatters(path: str) -> list[list[str]]:
    """Return the commands that could format a file, the best first."""
    extension = os.path.splitext(path)[1].lower()
    if extension in PRETTIER:
        return [["prettier", "--write"]]
    if extension in (".py", ".pyi"):
        ruff, black = ["ruff", "format", "--force-exclude", "--no-cache"], ["black"]
        uses_black = "[tool.black]" in texts_above(path, "pyproject.toml")
        return [black, ruff] if uses_black else [ruff, black]
    if extension == ".rs":
        found = re.search(r'edition\s*=\s*"(\d+)"', texts_above(path, "Cargo.toml"))
        edition = found.group(1) if found else "2021"
        # By itself rustfmt also rewrites the modules that the file declares.
        return [["rustfmt", "--edition", edition, "--config", "skip_children=true"]]
    return {".go": [["gofmt", "-w"]], ".dart": [["dart", "format"]]}.get(extension, [])


def locate(program: str, path: str, project: str) -> str:
    """Return the project's own copy of a program, or else the one on the PATH."""
    inside = os.path.join(project, "")
    ours = [f for f in folders_above(path) if os.path.join(f, "").startswith(inside)]
    folders = [os.path.join(folder, sub) for folder in ours for sub in PROJECT_BINS]
    for folder in folders + os.get_exec_path():
        candidate = os.path.join(folder, program)
        if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
            return candidate
    return ""


def run(command: list[str], project: str) -> str:
    """Run a formatter, and return what went wrong, if anything."""
    import subprocess  # Slow to import, and most edits need no formatter.

    try:
        done = subprocess.run(
            command,
            cwd=project,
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
    path = os.path.realpath(os.path.join(event.get("cwd") or project, file))
    if not os.path.isfile(path):
        return
    skipped = hookio.list_option("skip")
    for name, *args in formatters(path):
        if name not in skipped and (program := locate(name, path, project)):
            if failure := run([program, *args, path], project):
                message = f"auto-format: {name} failed on {file}: {failure}"
                print(json.dumps({"systemMessage": message}))
            return


if __name__ == "__main__":
    main()
