#!/usr/bin/env python3
"""Limits the main agent's edits of code for each request of the user.

An edit takes one of the conversation's slots before it runs. A slot is a file,
and creating one is atomic, so parallel calls cannot share it. It holds the
call's id until the edit is made. Nothing tells a hook that the user or another
hook has refused a call, so the slots that still hold an id when the model's
batch of calls is over are given back.
"""

from __future__ import annotations

import os

from orchestration_gate_lib import gate, hookio


def count_lines(text: object) -> int:
    return str(text).removesuffix("\n").count("\n") + 1 if text else 0


def size(given: hookio.Event, path: str) -> int:
    """Return how many lines an edit adds or replaces."""
    keys = ("content", "new_source", "old_string", "new_string")
    lines = max(count_lines(given.get(key)) for key in keys)
    if given.get("replace_all") and given.get("old_string"):
        lines *= max(gate.read(path).count(given["old_string"]), 1)
    return lines


def call_id(event: hookio.Event) -> str:
    return str(event.get("tool_use_id") or "unknown")


def take_slot(event: hookio.Event, limit: int) -> bool:
    folder = hookio.session_dir(event)
    for number in range(limit):
        try:
            with open(os.path.join(folder, str(number)), "x") as slot:
                slot.write(call_id(event))
        except FileExistsError:
            continue
        return True
    return False


def slots(event: hookio.Event) -> dict[str, str]:
    """Return each taken slot, with its call's id if that edit is not made yet."""
    taken = os.scandir(hookio.session_dir(event))
    return {slot.path: gate.read(slot.path) for slot in taken}


def own_slot(event: hookio.Event) -> list[str]:
    return [slot for slot, call in slots(event).items() if call == call_id(event)][:1]


def before_edit(event: hookio.Event) -> None:
    given = event["tool_input"]
    file = str(given.get("file_path") or given.get("notebook_path") or "")
    path = os.path.join(event.get("cwd", ""), file)
    if not gate.is_code(path, str(given.get("content", ""))):
        return
    lines, max_lines = size(given, path), int(hookio.number_option("max_lines"))
    max_edits = int(hookio.number_option("max_edits"))
    if lines > max_lines:
        gate.refuse(f"this edit has {lines} lines, and your limit is {max_lines}.")
    elif not take_slot(event, max_edits):
        gate.refuse(f"your limit of code edits for a request is {max_edits}.")


def edit_made(event: hookio.Event) -> None:
    for slot in own_slot(event):
        os.truncate(slot, 0)


def edit_failed(event: hookio.Event) -> None:
    for slot in own_slot(event):
        os.remove(slot)


def batch_over(event: hookio.Event) -> None:
    for slot, call in slots(event).items():
        if call:
            os.remove(slot)


def new_request(event: hookio.Event) -> None:
    # The client reports a finished background task as a prompt too.
    if not str(event.get("prompt")).startswith("<task-notification>"):
        for slot in slots(event):
            os.remove(slot)


STEPS = {
    "UserPromptSubmit": new_request,
    "PreToolUse": before_edit,
    "PostToolUse": edit_made,
    "PostToolUseFailure": edit_failed,
    "PostToolBatch": batch_over,
}


def main() -> None:
    event = hookio.read_event()
    step = STEPS.get(event.get("hook_event_name", ""))
    if step and not gate.in_subagent(event):
        step(event)


if __name__ == "__main__":
    main()
