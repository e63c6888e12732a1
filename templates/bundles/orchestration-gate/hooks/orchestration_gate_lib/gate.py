"""What both of the gate's handlers know: what code is, and how to refuse."""

from __future__ import annotations

import os

from . import hookio

EXTENSIONS = """
    ada asm astro awk bash bat c cc cjs clj cljc cljs cmd cob coffee cpp cr cs cshtml
    css cts cu cxx d dart ejs el elm erb erl ex exs f f90 fish fs fsx gd gleam glsl go
    groovy h hh hlsl hpp hrl hs htm html hx ipynb java jl js jsp jsx kt kts less lisp
    lua m mjs ml mli mm mojo mts nim pas php pl pm proto ps1 psm1 purs py pyi pyw pyx
    r rake razor rb res rkt rs s sass scala scm scss sh sol sql sv svelte swift tcl ts
    tsx v vala vb vhd vim vue wgsl zig zsh
"""


def is_code(path: str, content: str = "") -> bool:
    """Tell whether a file is code, by its extension or else by its first line."""
    extension = os.path.splitext(path)[1]
    if extension:
        return extension[1:].lower() in EXTENSIONS.split()
    return content.startswith("#!") or read(path, 2) == "#!"


def read(path: str, size: int = -1) -> str:
    """Return a regular file's text, or nothing."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read(size)


def in_subagent(event: hookio.Event) -> bool:
    # Under --agent the main agent has an agent_type too, but never an agent_id.
    return bool(event.get("agent_id"))


def refuse(reason: str) -> None:
    hookio.deny(
        f"orchestration-gate: {reason} You must delegate this change to the "
        f"{hookio.option('delegate')} subagent, with the Agent tool. "
        "Do not retry it directly or through Bash."
    )
