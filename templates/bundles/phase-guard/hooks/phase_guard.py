#!/usr/bin/env python3
"""Stop: sends Claude back to work until the workflow's last phase."""

from __future__ import annotations

import json
import os

from phase_guard_lib import hookio


def read_phase(path: str, key: str) -> float | None:
    """Return the number under a key of a JSON file, or None if there is none."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        raw = file.read()
    value = json.loads(raw.decode(json.detect_encoding(raw), "replace"))
    whole = isinstance(value, dict) and key in value
    for name in [key] if whole else key.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    phase = hookio.number(value)
    if phase is None and value is not None:
        raise ValueError(f"{key} is {json.dumps(value):.40}, which is not a number")
    return phase


def should_block(event: hookio.Event, phase: float) -> bool:
    """Block a turn's first stop, and a later one only if the phase has moved on."""
    record = os.path.join(hookio.session_dir(event), "blocked.json")
    if event.get("stop_hook_active"):
        blocked_at = read_phase(record, "phase")
        if blocked_at is None or phase <= blocked_at:
            return False
    with open(record, "w") as file:
        json.dump({"phase": phase}, file)
    return True


def main() -> None:
    event = hookio.read_event()
    file, key = hookio.option("file"), hookio.option("key")
    last = hookio.number_option("last_phase")
    try:
        phase = read_phase(os.path.join(hookio.project_dir(event), file), key)
    except (OSError, RecursionError, ValueError) as error:
        hookio.tell_user(f"phase-guard: cannot read the phase in {file}: {error}")
        return
    if phase is not None and phase < last and should_block(event, phase):
        hookio.block(
            f"phase-guard: the work is at phase {phase:g} of {last:g}. Go on with it, "
            f"and raise {key} in {file} as each phase is done. "
            "If you cannot go on, tell the user why."
        )


if __name__ == "__main__":
    main()
