"""The state of a project's code, and the command that checks it."""

from __future__ import annotations

import hashlib
import os
import re

from .git import git

NOT_CODE = (
    ".md",
    ".mdx",
    ".rst",
    ".txt",
    ".log",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".pdf",
    ".pyc",
)
NOT_SEARCHED = ("node_modules", "venv", "target", "build", "dist", "__pycache__")

# The first row decides whose file exists, and holds a match of its pattern.
CHECKS = (
    ("package.json", r'"test"\s*:\s*"(?!echo \\"Error: no test)', "{js} run test"),
    ("Makefile", r"(?m)^test\s*:", "make test"),
    ("justfile", r"(?m)^test\b.*:", "just test"),
    ("go.mod", "", "go test ./..."),
    ("Cargo.toml", "", "cargo test"),
    ("pyproject.toml", "pytest", "{py}pytest"),
    ("pytest.ini", "", "{py}pytest"),
    ("conftest.py", "", "{py}pytest"),
    ("pubspec.yaml", "flutter:", "flutter test"),
    ("pubspec.yaml", "", "dart test"),
    ("gradlew", "", "./gradlew test"),
    ("pom.xml", "", "mvn -q test"),
    ("mix.exs", "", "mix test"),
    (".rspec", "", "bundle exec rspec"),
    ("Makefile", r"(?m)^check\s*:", "make check"),
)
JS_RUNNERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
}
PYTHON_RUNNERS = {
    "uv.lock": "uv run ",
    "poetry.lock": "poetry run ",
    ".venv/bin/pytest": ".venv/bin/",
}


def is_code(name: str) -> bool:
    return (
        bool(name)
        and not name.lower().endswith(NOT_CODE)
        and not name.startswith(".claude/")
    )


def code_files(folder: str) -> list[str]:
    listed = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = (listed or "").split("\0")
    for parent, folders, files in os.walk(folder) if listed is None else ():
        folders[:] = [f for f in folders if f[0] != "." and f not in NOT_SEARCHED]
        names += [os.path.join(parent, file) for file in files]
    return sorted(set(filter(is_code, names)))


def fingerprint(folder: str) -> str:
    """Return text that changes with any code file, whichever tool writes it."""
    digest = hashlib.sha256()
    for name in code_files(folder):
        try:
            info = os.lstat(os.path.join(folder, name))
        except OSError:
            continue  # It has been deleted.
        digest.update(ascii((name, info.st_mtime_ns, info.st_size)).encode())
    return digest.hexdigest()


def is_clean(folder: str) -> bool:
    """Tell whether git knows that no code has changed since the last commit."""
    status = git(folder, "status", "--porcelain", "-z", "--no-renames", "-uall", ".")
    return status is not None and not any(
        is_code(entry[3:]) for entry in status.split("\0")
    )


def check_command(folder: str) -> str:
    def pick(runners: dict[str, str], default: str) -> str:
        used = [
            r
            for name, r in runners.items()
            if os.path.exists(os.path.join(folder, name))
        ]
        return used[0] if used else default

    for name, pattern, command in CHECKS:
        try:
            with open(os.path.join(folder, name), errors="replace") as file:
                if re.search(pattern, file.read()):
                    return command.format(
                        js=pick(JS_RUNNERS, "npm"), py=pick(PYTHON_RUNNERS, "")
                    )
        except OSError:
            continue
    return ""
