"""Cmdlets and cmd's commands, rewritten as the Unix programs that do the same."""

from __future__ import annotations

from .shellwords import UNKNOWN, Command, Word

# For each program: its cmdlets and their aliases, and what their positional
# parameters are. Only those that are paths are kept.
CMDLETS = {
    "rm": ("remove-item ri rm del erase rd rmdir", "path..."),
    "cat": ("get-content gc cat type import-csv format-hex", "path..."),
    "cp": ("copy-item cpi cp copy", "path destination"),
    "mv": ("move-item mi mv move rename-item rni ren", "path destination"),
    "tee": ("set-content add-content ac out-file tee-object tee", "path value"),
    "touch": ("new-item ni clear-content clc", "path"),
    "grep": ("select-string sls", "pattern path..."),
    "ls": ("get-childitem gci ls dir get-item gi", "path..."),
    "cd": ("set-location sl cd chdir push-location pushd", "path"),
    "curl": ("invoke-webrequest iwr invoke-restmethod irm", "uri"),
}
PROGRAMS = {n: p for p, (names, _) in CMDLETS.items() for n in names.split()}
RENAMED = {"iex": "invoke-expression", "write-output": "echo", "write": "echo"}

SWITCHES = """
    recurse force whatif confirm verbose raw append nonewline passthru wait file
    directory hidden quiet simplematch casesensitive usebasicparsing
"""
VALUED = """
    path literalpath filepath destination newname value pattern outfile infile filter
    include exclude encoding erroraction ea totalcount tail head first last itemtype
    context depth uri method headers body
"""
SYNONYMS = {"literalpath": "path", "filepath": "path", "newname": "destination"}


def bind(args: list[Word], positional: list[str]) -> dict[str, list[Word]]:
    """Give each argument to its parameter, whose name may be cut short."""
    bound: dict[str, list[Word]] = {}
    loose, rest = [], args[::-1]
    while rest:
        arg = rest.pop()
        given, colon, value = arg[1:].partition(":")
        if arg.lower() in ("/s", "/q", "/f"):
            bound["recurse" if arg.lower() == "/s" else "force"] = []
        elif not arg.startswith("-"):
            loose.append(arg)
        elif names := [n for n in SWITCHES.split() if n.startswith(given.lower())]:
            if value != "$false":
                bound[names[0]] = []
        elif names := [n for n in VALUED.split() if n.startswith(given.lower())]:
            values = [Word(value)] if colon else [rest.pop()] if rest else []
            bound[SYNONYMS.get(names[0], names[0])] = values
        elif set(given.lower()) <= set("rfv"):  # On Unix, rm is the program.
            bound.update({n: [] for n in ("recurse", "force") if n[0] in given.lower()})
    for name in positional:
        if name.endswith("..."):
            bound.setdefault(name[:-3], []).extend(loose)
        elif name not in bound and loose:
            bound[name] = [loose.pop(0)]
    return bound


def translate(command: Command) -> None:
    """Rewrite a command's words in place. Backslashes in paths become slashes."""
    command.writes = [with_slashes(word) for word in command.writes]
    command.typed = command.words = [with_slashes(word) for word in command.words]
    program = PROGRAMS.get(command.name)
    if not program:
        command.words[0] = Word(
            RENAMED.get(command.name, command.words[0]), command.words[0].sources
        )
        return
    bound = bind(command.args, CMDLETS[program][1].split())
    paths = bound.get("path", [])
    if not paths and command.piped and program in ("rm", "cat", "grep"):
        paths = [Word(UNKNOWN, command.piped)]
    options = [
        "-" + n[0] for n in ("recurse", "force") if n in bound and program == "rm"
    ]
    options += ["-e", "pattern"] if program == "grep" else []
    command.writes += bound.get("outfile", [])
    command.reads += bound.get("infile", [])
    words = [
        *map(Word, [program, *options, "--"]),
        *paths,
        *bound.get("destination", []),
    ]
    command.words = [Word("true")] if "whatif" in bound else words
    if program == "cd":
        command.words = [Word("cd"), *paths]


def with_slashes(word: Word) -> Word:
    return Word(word.replace("\\", "/"), word.sources)
