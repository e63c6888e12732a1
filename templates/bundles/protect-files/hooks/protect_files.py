#!/usr/bin/env python3
"""PreToolUse: denies reading or editing secrets, and editing read-only files."""

from protect_files_lib import hookio
from protect_files_lib.protection import objection


def main() -> None:
    if reason := objection(hookio.read_event()):
        hookio.deny(
            f"protect-files: {reason} Do not reach it another way; "
            "ask the user for what you need."
        )


if __name__ == "__main__":
    main()
