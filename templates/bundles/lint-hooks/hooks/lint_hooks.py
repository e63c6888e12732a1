#!/usr/bin/env python3
"""Runs hookpkg lint before and after an edit of settings or a hook, and reports what is new."""

from __future__ import annotations

import json
import os

from lint_hooks_lib import hookio

TIME_LIMIT = 25  # Seconds; less than the handler's timeout.
MOST = 10
PLUGIN_FILES = ("hooks.json", "plugin.json", "marketplace.json", "hookpkg.json")


def read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def targets(path: str, project: str) -> list[str] | None:
    """Return lint's arguments for an edited file, or None if no hook depends on it."""
    *folders, name = path.replace("\\", "/").split("/")
    if name in PLUGIN_FILES and ".claude" not in folders:
        return [path] if os.path.exists(path) else [project]
    layers = [
        os.path.join(project, ".claude", n)
        for n in ("settings.json", "settings.local.json")
    ]
    inside = os.path.relpath(path, project) if path.startswith(project) else path
    in_folder = {".claude", "hooks"} & set(inside.replace("\\", "/").split("/")[:-1])
    return (
        []
        if name and (in_folder or any(name in read(layer) for layer in layers))
        else None
    )


def findings(paths: list[str], project: str) -> dict[str, str] | None:
    """Return lint's errors and warnings by a key without their line, or None without hookpkg."""
    import shutil  # These are slow to import, and most edits need neither.
    import subprocess

    folders = [os.path.join(project, "node_modules", ".bin"), *os.get_exec_path()]
    program = shutil.which("hookpkg", path=os.pathsep.join(folders))
    if not program:
        return None
    try:
        done = subprocess.run(
            [program, "lint", "--json", *paths],
            cwd=project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=False,
        )
        found = json.loads(done.stdout)["diagnostics"]
    except (OSError, subprocess.TimeoutExpired, ValueError, KeyError):
        hookio.tell_user(
            "lint-hooks: the edit was not checked, because hookpkg lint failed."
        )
        return None
    return {
        f"{d['file']} {d['rule']} {d['message']}": f"{d['file']}:{d['line']}: {d['severity']}: "
        + "; ".join(filter(None, [d["message"], d.get("hint")]))
        for d in found
        if d["severity"] != "note"
    }


def main() -> None:
    event = hookio.read_event()
    project = hookio.project_dir(event)
    path = os.path.join(
        hookio.current_dir(event), str(event["tool_input"].get("file_path", ""))
    )
    paths = targets(path, project)
    found = None if paths is None else findings(paths, project)
    if found is None:
        return
    record = os.path.join(hookio.session_dir(event), "findings.txt")
    known = read(record).splitlines()
    with open(record, "w", encoding="utf-8") as file:
        file.writelines(json.dumps(key) + "\n" for key in found)
    new = [text for key, text in found.items() if json.dumps(key) not in known]
    if new and event.get("hook_event_name") == "PostToolUse":
        more = (
            [f"Run `hookpkg lint` to see {len(new) - MOST} more."]
            if len(new) > MOST
            else []
        )
        hookio.block(
            "\n".join(
                [
                    "lint-hooks: after this edit, hookpkg lint reports:",
                    *new[:MOST],
                    *more,
                ]
            )
        )


if __name__ == "__main__":
    main()
