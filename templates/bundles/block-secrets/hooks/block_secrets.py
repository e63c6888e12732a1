#!/usr/bin/env python3
"""PreToolUse: denies a write, an edit or a command that contains a credential."""

import os

from block_secrets_lib import hookio
from block_secrets_lib.credentials import find
from block_secrets_lib.pathglob import covered, resolve


def main() -> None:
    event = hookio.read_event()
    given = event["tool_input"]
    text = "".join(
        str(given.get(key) or "")
        for key in ("content", "new_string", "new_source", "command")
    )
    file = str(given.get("file_path") or given.get("notebook_path") or "").replace(
        "\0", ""
    )
    project = os.path.realpath(hookio.project_dir(event))
    if file and covered(
        resolve(hookio.current_dir(event), file), hookio.list_option("allow"), project
    ):
        return
    if found := find(text):
        kind, offset = found
        line = text.count("\n", 0, offset) + 1
        hookio.deny(
            f"block-secrets: line {line} of this {'text' if file else 'command'} contains {kind}. "
            "Read it from an environment variable instead, or use an obvious placeholder. "
            "Do not encode or split it; if it is needed, ask the user to add it."
        )


if __name__ == "__main__":
    main()
