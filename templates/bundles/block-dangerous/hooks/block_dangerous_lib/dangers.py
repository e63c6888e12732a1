"""The commands that cannot be undone, each with what to tell Claude."""

from __future__ import annotations

import os
import posixpath
import re
import sys

from . import hookio
from .pathglob import within
from .shellcommands import STDIN, Arguments, commands_of, origins
from .shellfiles import copied, git_action, written
from .shellwords import UNKNOWN, Command, Word

DISK = (
    r"/+dev/(?:[shv]d|xvd|dasd|nvme|mmcblk|r?disk|md|dm-|loop|nbd|a?da\d|mtd|root$"
    r"|mapper/|block/|zvol/|\x00)"
)
FORMATTERS = ("mkfs", "mke2fs", "mkswap", "mkdosfs", "mkntfs", "newfs")
OVERWRITERS = ("shred", "blkdiscard", "pvcreate")
PARTITIONERS = ("fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted")
DOWNLOADERS = ("curl", "wget", "wget2", "fetch", "http", "https", "xh", "aria2c")
INTERPRETERS = ("python", "perl", "ruby", "node", "php", "pwsh", "powershell")
DISK_CMDLETS = ("format-volume", "clear-disk", "remove-partition", "initialize-disk")
# The arguments of find that leave nearly everything in a folder selected.
FIND_NON_TESTS = "-delete -depth -mindepth -maxdepth -xdev -print -type -H -L -P f d"
EVERYTHING = (".", "./", "*", "./*", ":/", ":/.", ":/*", "..")


def deleted_trees(command: Command) -> list[Word] | None:
    """Return what a recursive forced delete removes, or None if it is not one."""
    if command.name in ("rm", "grm"):
        given = Arguments(command.args)
        if given.has("-r", "-R", "--recursive") and given.has("-f", "--force"):
            return None if given.has("--help") else given.operands
    if command.name == "find" and "-delete" in command.args:
        paths = [
            a
            for a in command.args
            if a not in FIND_NON_TESTS.split() and not a.isdigit()
        ]
        if not any(path.startswith("-") or path == "l" for path in paths):
            return paths or [Word(".")]
    return None


def may_delete(path: str, project: str) -> bool:
    """Tell whether a path is, or lies in, a folder of the option `allow`."""
    if UNKNOWN in path:
        return False
    # rm removes a link itself, unless a slash follows it.
    parent, name = os.path.split(path)
    real = os.path.normpath(os.path.join(os.path.realpath(parent), name))
    fold = sys.platform in ("win32", "darwin")
    return any(within(real, f, project, fold) for f in hookio.list_option("allow"))


def check_delete(command: Command, project: str) -> str:
    trees = deleted_trees(command)
    if trees is None:
        return ""
    if trees and all(may_delete(command.path(tree), project) for tree in trees):
        return ""
    allowed = ", ".join(hookio.list_option("allow"))
    where = f" It is allowed only in: {allowed}." if allowed else ""
    return (
        f"a recursive forced delete cannot be undone.{where} The user can add a folder "
        "to the option allow: hookpkg update block-dangerous --set allow+=FOLDER."
    )


def discards_work(action: str, given: Arguments) -> bool:
    """Tell whether a git command throws away the changes to every file."""
    if action in ("checkout", "switch") and given.has(
        "-f", "--force", "--discard-changes"
    ):
        return True
    keeps = given.has("-p", "--patch", "--ours", "--theirs") or (
        given.has("-S", "--staged") and not given.has("-W", "--worktree")
    )
    everything = any(path in EVERYTHING for path in given.operands)
    return action in ("checkout", "restore") and everything and not keeps


def check_git(command: Command) -> str:
    action, args = git_action(command)
    given = Arguments(args, "-o -e -b -B -s --push-option --repo --exclude --source")
    if given.has("-n", "--dry-run", "-h") or "--help" in given.options:
        return ""
    forced = given.has("-f", "--force")
    if action == "push":
        forced_ref = any(ref.startswith("+") for ref in given.operands)
        if forced or forced_ref or given.has("--mirror"):
            return "a force push can destroy others' commits. Use --force-with-lease."
    if action == "reset" and given.has("--hard"):
        return "git reset --hard discards uncommitted work. git stash keeps it."
    if discards_work(action, given):
        return f"this git {action} discards all uncommitted work. git stash keeps it."
    if action == "stash" and args[:1] == ["clear"]:
        return "git stash clear discards all stashed work."
    unguarded = "clean.requireforce=false" in map(str.lower, command.args)
    if action == "clean" and (forced or unguarded):
        return "git clean -f deletes untracked files for good. git clean -n lists them."
    recursive = given.has("-r") and not given.has("--cached")
    if action == "rm" and forced and recursive:
        return "a recursive forced delete cannot be undone. Use git rm without -f."
    return ""


def overwritten(command: Command) -> list[Word]:
    """Return the arguments that a disk tool writes over."""
    name, given = command.name, Arguments(command.args)
    if name == "ddrescue":
        return given.operands[1:2]
    if name == "diskutil" and "erase" in "".join(command.args[:1]).lower():
        return [Word(posixpath.join("/dev", command.args[-1]))]
    prints = "print" in command.args and len(given.operands) == 2
    lists = prints or given.has("-l", "--list", "-p", "--dump")
    writes = (
        name in OVERWRITERS
        or name.startswith(FORMATTERS)
        or (name in PARTITIONERS and not lists)
        or (name == "wipefs" and given.has("-a", "--all", "-o") and not given.has("-n"))
        or (name == "badblocks" and given.has("-w"))
        or (name == "cryptsetup" and "luksFormat" in command.args)
    )
    return given.operands if writes else []


def check_disk(command: Command) -> str:
    drive = command.name == "format" and any(a[1:] == ":" for a in command.args)
    if drive or (
        command.name in DISK_CMDLETS and "-whatif" not in map(str.lower, command.args)
    ):
        return f"{command.name} destroys what is on a disk."
    for target in written(command) + copied(command)[1] + overwritten(command):
        path = posixpath.normpath(posixpath.join(command.cwd, target))
        if command.name in ("echo", "printf") and path == "/dev/" + UNKNOWN:
            continue  # A message goes to a terminal, as in > /dev/$TTY.
        if "/dev/" in path and re.match(DISK, path):
            device = path.replace(UNKNOWN, "*")
            return f"writing to the disk device {device} destroys what is on it."
    return ""


def interpreted(command: Command) -> Word | None:
    """Return the program that python or its like takes from another command."""
    given = Arguments(command.args, "-c -e -m -W -X --eval", mixed=False)
    inline = given.get("-c", "-e", "--eval")
    if inline is not None:
        return inline if inline == UNKNOWN else None
    if given.has("-m", "--version"):
        return None
    file = given.operands[0] if given.operands else Word("-")
    if file in STDIN:
        return command.stdin()
    return file if file.startswith("/dev/fd/") else None


def check_download(command: Command) -> str:
    code = command.script
    if code is None and command.name.rstrip("0123456789.") in INTERPRETERS:
        code = interpreted(command)
    elif command.words and command.words[0] == UNKNOWN:
        code = command.words[0]
    if code is not None and any(c.name in DOWNLOADERS for c in origins(code)):
        return (
            "a download piped to a shell runs unread code. Save it and read it first."
        )
    return ""


def check_optional(command: Command, groups: list[str]) -> str:
    if not groups:
        return ""
    from .groups import check_groups  # Only those who use a group pay for its import.

    return check_groups(command, groups)


def objection(event: hookio.Event) -> str:
    """Return why a call must not run, or nothing."""
    project, groups = hookio.project_dir(event), hookio.list_option("groups")
    try:
        for command in commands_of(event):
            if reason := (
                check_delete(command, project)
                or check_git(command)
                or check_disk(command)
                or check_download(command)
                or check_optional(command, groups)
            ):
                return reason
    except RecursionError:
        return "the command is too long or too deeply nested to check."
    return ""
