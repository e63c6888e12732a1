"""Which formatter a project uses for a file, and where that is installed."""

from __future__ import annotations

import os
import re

BIOME = (
    ".js",
    ".jsx",
    ".mjs",
    ".cjs",
    ".ts",
    ".tsx",
    ".mts",
    ".cts",
    ".json",
    ".jsonc",
    ".css",
    ".graphql",
)
PRETTIER = (*BIOME, ".vue", ".html", ".scss", ".less", ".yaml", ".yml", ".md", ".mdx")
PROJECT_BINS = (
    "node_modules/.bin",
    ".venv/bin",
    "venv/bin",
    ".venv/Scripts",
    "venv/Scripts",
)
SUFFIXES = (".exe", ".cmd", ".bat") if os.name == "nt" else ("",)

# What shows that a folder is configured for a formatter: the starts of file
# names, and a shared file with the text that it then holds.
CONFIGURATION = {
    "biome": (("biome.json", ".biome.json"), "", ""),
    "prettier": ((".prettierrc", "prettier.config."), "package.json", '"prettier"'),
    "black": ((), "pyproject.toml", "[tool.black]"),
    "ruff": (("ruff.toml", ".ruff.toml"), "pyproject.toml", "[tool.ruff"),
}


def read(folder: str, name: str) -> str:
    try:
        with open(
            os.path.join(folder, name), encoding="utf-8", errors="replace"
        ) as file:
            return file.read()
    except OSError:
        return ""


def folders_above(path: str, project: str) -> list[str]:
    """Return the folders around a path, nearest first, up to its repository's root."""
    parent = os.path.dirname(path)
    if parent == path:
        return []
    outside = not parent.startswith(os.path.join(project, ""))
    if outside and os.path.exists(os.path.join(parent, ".git")):
        return [parent]
    return [parent, *folders_above(parent, project)]


def is_configured(program: str, folder: str) -> bool:
    starts, shared, text = CONFIGURATION[program]
    names = os.listdir(folder) if os.access(folder, os.R_OK) else []
    return any(n.startswith(starts) for n in names) or (
        shared in names and text in read(folder, shared)
    )


def locate(program: str, folders: list[str]) -> str:
    """Return the first executable of this name in some folders, or nothing."""
    for folder in folders:
        for suffix in SUFFIXES:
            candidate = os.path.join(folder, program + suffix)
            if os.path.isfile(candidate) and os.access(candidate, os.X_OK):
                return candidate
    return ""


def own_bins(folders: list[str]) -> list[str]:
    return [os.path.join(folder, sub) for folder in folders for sub in PROJECT_BINS]


def choose(
    programs: list[str], folders: list[str], skipped: list[str]
) -> tuple[str, str]:
    """Return the formatter with the nearest configuration, and that folder.

    Without any, it is one that the project has installed for itself.
    """
    for folder in folders:
        for program in programs:
            if program not in skipped and is_configured(program, folder):
                return program, folder
    for program in reversed(programs):
        if program not in skipped and locate(program, own_bins(folders)):
            return program, ""
    return "", ""


def black_exclusions(folder: str) -> list[str]:
    """Black applies only force-exclude to a file that is named, so pass it the others."""
    section = read(folder, "pyproject.toml").partition("[tool.black]")[2]
    section = re.split(r"(?m)^\[[\w.\"-]+\]", section)[0]
    found = re.findall(
        r"""(?ms)^(?:extend[-_]|force[-_])?exclude\s*=\s*('''|\"\"\"|'|")(.*?)\1""",
        section,
    )
    patterns = [
        text.replace("\\\\", "\\") if '"' in quote else text for quote, text in found
    ]
    return (
        ["--force-exclude", "|".join(f"(?:{p})" for p in patterns)] if patterns else []
    )


def formatter(
    path: str, folders: list[str], skipped: list[str]
) -> tuple[list[str], str]:
    """Return the command that formats a file, and the folder to run it in, or nothing."""
    extension = os.path.splitext(path)[1].lower()
    if extension in PRETTIER:
        programs = ["biome", "prettier"] if extension in BIOME else ["prettier"]
        program, folder = choose(programs, folders, skipped)
        if program == "biome":
            return [program, "format", "--write", "--no-errors-on-unmatched"], folder
        # Prettier reads its exclusions from the folder that it runs in.
        ignoring = [
            f for f in folders if os.path.isfile(os.path.join(f, ".prettierignore"))
        ]
        return ([program, "--write"] if program else []), "".join(ignoring[:1])
    if extension in (".py", ".pyi"):
        program, folder = choose(["black", "ruff"], folders, skipped)
        if program == "black":
            return [program, *black_exclusions(folder)], folder
        return (
            [program, "format", "--force-exclude", "--no-cache"] if program else []
        ), folder
    if extension == ".rs":
        manifests = "\n".join(read(folder, "Cargo.toml") for folder in folders)
        found = re.search(r'edition\s*=\s*"(\d+)"', manifests)
        edition = found.group(1) if found else "2021"
        # By itself rustfmt also rewrites the modules that the file declares.
        return ["rustfmt", "--edition", edition, "--config", "skip_children=true"], ""
    return {".go": ["gofmt", "-w"], ".dart": ["dart", "format"]}.get(extension, []), ""
