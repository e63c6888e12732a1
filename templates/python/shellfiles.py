"""The files whose content a command writes or prints, for the usual programs."""

from __future__ import annotations

import re

from .shellcommands import Arguments
from .shellwords import UNKNOWN, Command, Word

COPIERS = ("cp", "mv", "install")
PRINTERS = (
    *("cat", "tac", "bat", "head", "tail", "less", "more", "nl", "cut", "sort"),
    *("uniq", "diff", "strings", "base64", "xxd", "od", "hexdump"),
)
# The options of PRINTERS whose value looks like a file, but is not shown.
PRINTER_OPTIONS = {"diff": "-x -I -L --exclude --label", "sort": "-o -T --output"}
GIT_OPTIONS = "-C -c --git-dir --work-tree --namespace --config-env"
EDITORS = ("vi", "vim", "nvim", "nano", "emacs", "ed", "ex")
GREPS = ("egrep", "fgrep", "ag")
SEARCH_OPTIONS = """
    -A -B -C -m -g -t -T -j --glob --iglob --type --type-not --include --exclude
    --exclude-dir --context --after-context --before-context --max-count --max-depth
"""
RIPGREP_OPTIONS = """
    -E -M -d -r --color --colors --encoding --max-columns --max-filesize --replace
    --sort --sortr --threads --type-add --ignore-file
"""
UPLOAD_OPTIONS = """
    -d -F -T --data --data-ascii --data-binary --data-urlencode --form --json
    --upload-file --post-file --body-file
"""

# Programs whose first operand is a program or a pattern, unless an option gives
# it: those options, and the others that take a value.
SCRIPTED = {
    "sed": ("-e -f --expression --file", "-l"),
    "awk": ("-e -f --source --file", "-F -v -i --include"),
    "perl": ("-e -E", "-I -M -m"),
    "ruby": ("-e", "-I -r"),
    "jq": ("-f --from-file", "--indent"),
    "grep": ("-e -f --regexp --file", SEARCH_OPTIONS),
    "rg": ("-e -f --regexp --file", SEARCH_OPTIONS + RIPGREP_OPTIONS),
}
ALIASES = {"gsed": "sed", "gawk": "awk", **dict.fromkeys(GREPS, "grep")}


def scripted(command: Command) -> tuple[list[Word], bool]:
    """Return the input files of sed and its like, and whether it edits them in place."""
    name = ALIASES.get(command.name, command.name)
    if name not in SCRIPTED:
        return [], False
    sources, others = SCRIPTED[name]
    args = [arg for arg in command.args if arg]  # BSD sed has -i ''.
    for option in ("--arg", "--argjson"):  # Each of these takes two values.
        while name == "jq" and option in args:
            start = args.index(Word(option))
            del args[start : start + 3]
    searches = name in ("grep", "rg")
    if not searches:
        args = [without_suffix(arg) for arg in args]
    given = Arguments(args, f"{sources} {others}")
    files = given.operands if given.has(*sources.split()) else given.operands[1:]
    if name == "awk":
        return files, given.get("-i", "--include") == "inplace"
    return files, not searches and given.has("-i", "--in-place")


def without_suffix(arg: Word) -> Word:
    """Return -i for -i.before, whose letters are no options."""
    flags, dot, _ = arg.partition("i.")
    return Word(flags + "i") if dot and flags[:1] == "-" and len(flags) < 4 else arg


def edited(command: Command) -> list[Word]:
    """Return the files that a command changes in place."""
    files, in_place = scripted(command)
    return files if in_place else []


def written(command: Command) -> list[Word]:
    """Return the files that a command writes, copies aside."""
    files = command.writes + edited(command)
    if command.name in ("tee", "sponge", "truncate"):
        files += Arguments(command.args, "-s --size -r --reference").operands
    elif command.name == "dd":
        files += dd_files(command, "of=")
    elif command.name in ("curl", "wget", "pv", "sort"):
        flags = "-O --output-document" if command.name == "wget" else "-o --output"
        file = Arguments(command.args, flags).get(*flags.split())
        files += [file] if file else []
    return files


def git_action(command: Command) -> tuple[str, list[Word]]:
    """Return a git command's subcommand and the arguments of that, or nothing."""
    if command.name != "git":
        return "", []
    words = Arguments(command.args, GIT_OPTIONS, mixed=False).operands
    return "".join(words[:1]), words[1:]


def spellings(file: Word) -> list[str]:
    """Return a file's name, and those that a loop, find or ls fills its gap with."""
    names: list[str] = [file]
    for source in file.sources if UNKNOWN in file else []:
        args = source.args
        values = [
            a for a in args if source.name in ("for", "ls", "echo") and a[:1] != "-"
        ]
        if source.name == "find" and not {"!", "-not", "-prune"} & set(args):
            values = [
                a for i, a in enumerate(args[1:]) if args[i] in ("-name", "-iname")
            ]
        names += [file.replace(UNKNOWN, value) for value in values]
    return names


def dd_files(command: Command, key: str) -> list[Word]:
    return [Word(a[len(key) :], a.sources) for a in command.args if a.startswith(key)]


def touched(command: Command) -> list[Word]:
    """Return the files that a command creates, removes or opens in an editor."""
    if command.name == "mv":
        return copied(command)[0]
    if command.name in ("rm", "unlink", "shred", "touch", *EDITORS):
        return Arguments(command.args).operands
    action, args = git_action(command)
    given = Arguments(args)
    return (
        given.operands if action in ("rm", "mv") and not given.has("--cached") else []
    )


def copied(command: Command) -> tuple[list[Word], list[Word]]:
    """Return the sources and the target, if there is one, of cp and its like."""
    if command.name not in COPIERS:
        return [], []
    given = Arguments(command.args, "-t -m -o -g --target-directory")
    if folder := given.get("-t", "--target-directory"):
        return given.operands, [folder]
    return given.operands[:-1], given.operands[-1:]


def printed(command: Command) -> list[Word]:
    """Return the files whose content a command shows."""
    files = scripted(command)[0]
    if command.name in PRINTERS:
        files = Arguments(command.args, PRINTER_OPTIONS.get(command.name, "")).operands
    elif command.name == "dd":
        files = dd_files(command, "if=")
    elif (git := git_action(command))[0] in ("show", "cat-file"):
        files = [Word(arg.partition(":")[2]) for arg in git[1] if ":" in arg]
    return command.reads + files


def sent(command: Command) -> list[Word]:
    """Return the files that a command sends to another machine."""
    if command.name in ("scp", "rsync"):
        valued = "-i -F -o -e --rsh --exclude --include"
        return Arguments(command.args, valued).operands[:-1]
    if command.name not in ("curl", "wget"):
        return []
    files = []
    for i in range(len(command.args)):  # Each of these options may be repeated.
        given = Arguments(command.args[i : i + 2], UPLOAD_OPTIONS, mixed=False)
        if file := given.get("-T", "--upload-file", "--post-file", "--body-file"):
            files.append(file)
        elif data := given.get(*UPLOAD_OPTIONS.split()):
            files += map(Word, re.findall(r"^(?:[\w-]+=)?[@<]([^;]+)", data))
    return files
