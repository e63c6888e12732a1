#!/usr/bin/env python3
"""PreToolUse on Bash and PowerShell: denies the commands that cannot be undone."""

from block_dangerous_lib import hookio
from block_dangerous_lib.dangers import objection


def main() -> None:
    if reason := objection(hookio.read_event()):
        hookio.deny(
            f"block-dangerous: {reason} Do not reach the same end another way; "
            "if it is really needed, ask the user to run it."
        )


if __name__ == "__main__":
    main()
