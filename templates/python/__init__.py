"""The modules of a guard, set up to start quickly, since it runs before every call."""

from __future__ import annotations

import atexit
import gc

# The process is too short for collecting garbage to pay, during its run or at its end.
gc.disable()
atexit.register(gc.freeze)


def cache_bytecode() -> None:
    """Keep the modules imported from now on compiled, in the data folder.

    The hook runs with -B so that nothing is written beside its scripts, but
    compiling them anew for every call would double the call's time.
    """
    import json  # noqa: F401 (Afterwards Python would not find its own compiled copy.)
    import os
    import sys

    if folder := os.environ.get("CLAUDE_PLUGIN_DATA"):
        sys.pycache_prefix = os.path.join(folder, "bytecode")
        sys.dont_write_bytecode = False


cache_bytecode()
