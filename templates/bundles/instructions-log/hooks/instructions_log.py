#!/usr/bin/env python3
"""InstructionsLoaded: notes which file was loaded, when and why."""

import json
import os
import time

from instructions_log_lib import hookio


def rotate(log: str, limit: int) -> None:
    try:
        if os.path.getsize(log) >= limit:
            os.replace(log, log + ".1")
    except FileNotFoundError:
        return  # There is no log yet, or a parallel hook has just moved it.


def main() -> None:
    event = hookio.read_event()
    entry = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "file": event.get("file_path"),
        "reason": event.get("load_reason"),
        "cause": event.get("trigger_file_path") or event.get("parent_file_path"),
        "session": event.get("session_id"),
    }
    line = json.dumps({k: v for k, v in entry.items() if v}, ensure_ascii=False)
    log = hookio.data_file("instructions.log")
    rotate(log, max(int(hookio.number_option("max_kb")), 1) * 1024)
    # One write in append mode keeps the lines of parallel hooks whole.
    with open(log, "ab", buffering=0) as file:
        file.write(line.encode(errors="replace") + b"\n")


if __name__ == "__main__":
    main()
