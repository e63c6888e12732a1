#!/usr/bin/env python3
"""PreToolUse: denies reading or editing secrets, and editing read-only files."""

from protect_files_lib import hookio


def main() -> None:
    hookio.cache_bytecode()
    from protect_files_lib.protection import objection

    if reason := objection(hookio.read_event()):
        hookio.deny(
            f"protect-files: {reason} Do not reach it another way; "
            "ask the user for what you need."
        )


if __name__ == "__main__":
    main()
