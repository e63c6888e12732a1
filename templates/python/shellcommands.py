"""Every command that a script would start, also through sudo, xargs or bash -c."""

from __future__ import annotations

from . import hookio
from .shellsyntax import Parser
from .shellwords import UNKNOWN, Command, Word, join, output

SHELLS = ("sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "fish", "csh", "tcsh")
MAX_WORK = 50_000  # About so many words, counted anew at each level of nesting.
STDIN = ("-", "/dev/stdin", "/dev/fd/0")

# Programs that run their operands as a command: the options that take a value,
# and how many operands come before the command.
WRAPPERS = {
    "builtin": ("", 0),
    "bunx": ("", 0),
    "busybox": ("", 0),
    "caffeinate": ("-t -w", 0),
    "chroot": ("--userspec --groups", 1),
    "chrt": ("", 1),
    "command": ("", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C -S -P -a --unset --chdir --split-string --argv0", 0),
    "exec": ("-a", 0),
    "fakeroot": ("", 0),
    "flock": ("-w -E --timeout --wait --conflict-exit-code", 1),
    "ionice": ("-c -n --class --classdata", 0),
    "nice": ("-n --adjustment", 0),
    "noglob": ("", 0),
    "nohup": ("", 0),
    "npx": ("-p -c --package --call", 0),
    "parallel": ("-j -I -n -N -a -S --jobs", 0),
    "pkexec": ("--user", 0),
    "setsid": ("", 0),
    "ssh-agent": ("-a -t", 0),
    "stdbuf": ("-i -o -e --input --output --error", 0),
    "strace": ("-e -o -p -s", 0),
    "sudo": (
        "-u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir",
        0,
    ),
    "taskset": ("", 1),
    "time": ("-f -o --format --output", 0),
    "timeout": ("-k -s --kill-after --signal", 1),
    "unbuffer": ("", 0),
    "watch": ("-n --interval", 0),
    "xargs": (
        "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs",
        0,
    ),
}

# Package managers, and the subcommand that runs a command in their environment.
RUNNERS = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pdm"), "run"),
    **dict.fromkeys(("bundle", "npm", "pnpm", "yarn"), "exec"),
}


class Arguments:
    """A command's options and operands, read as getopt reads them."""

    def __init__(self, args: list[Word], valued: str = "", mixed: bool = True) -> None:
        """valued lists the options with a value; mixed lets options follow operands."""
        self.options: dict[str, Word] = {}
        self.operands: list[Word] = []
        self.valued = valued.split()
        rest = args[::-1]
        while rest:
            arg = rest.pop()
            if arg == "--":
                break
            if arg.startswith("--"):
                self.read_long(arg, rest)
            elif arg.startswith("-") and arg != "-":
                self.read_short(arg, rest)
            else:
                self.operands.append(arg)
                if not mixed:
                    break
        self.operands += rest[::-1]

    def read_long(self, arg: Word, rest: list[Word]) -> None:
        name, equals, value = arg.partition("=")
        takes_next = name in self.valued and not equals and rest
        self.options[name] = rest.pop() if takes_next else Word(value, arg.sources)

    def read_short(self, arg: Word, rest: list[Word]) -> None:
        for end, letter in enumerate(arg[1:], 2):
            name = "-" + letter
            if name in self.valued:
                value = Word(arg[end:], arg.sources)
                self.options[name] = rest.pop() if rest and not value else value
                return
            self.options[name] = Word("")

    def get(self, *names: str) -> Word | None:
        """Return the value of one of these options. A long one may be cut short."""
        for given, value in self.options.items():
            for name in names:
                if given == name or (given.startswith("--") and name.startswith(given)):
                    return value
        return None

    def has(self, *names: str) -> bool:
        return self.get(*names) is not None


def commands_of(event: hookio.Event) -> list[Command]:
    """Return all that a call of Bash or PowerShell would start.

    RecursionError means that it is too deep or too long to read in good time.
    """
    script, cwd = str(event["tool_input"].get("command", "")), hookio.current_dir(event)
    text = script.replace(UNKNOWN, "").encode(errors="replace").decode()
    if event.get("tool_name") == "PowerShell":
        found = read_powershell(text, cwd)
    else:
        found = Parser(text, cwd, []).parse()
    work = 0
    for command in found:  # The list grows as it is walked.
        work += sum(1 + len(word) // 100 for word in command.words)
        if work > MAX_WORK:
            raise RecursionError
        unwrap(command)
        found += command.inner
    return found


def read_powershell(script: str, cwd: str) -> list[Command]:
    from .powershell import PowerShellParser  # Only a call that uses it pays for it.

    return PowerShellParser(script, cwd).parse()


def origins(word: Word) -> list[Command]:
    """Return every command whose output may have flowed into a word."""
    seen: dict[Command, None] = {}
    todo = list(word.sources)
    while todo:
        command = todo.pop()
        if command not in seen:
            seen[command] = None
            todo += command.inner + join(command.words).sources
            todo += command.piped if command.here is None else command.here.sources
    return list(seen)


def unwrap(command: Command) -> None:
    """Fill in the script that a command runs, and the commands that it starts."""
    name, args = command.name, command.args
    if name in WRAPPERS:
        unwrap_wrapper(command)
    elif name in SHELLS:
        unwrap_shell(command)
    elif name in ("pwsh", "powershell", "cmd", "invoke-expression"):
        unwrap_windows_shell(command)
    elif name in ("source", ".") and args:
        run_file(command, args[0])
    elif name == "eval":
        run(command, join(args[1:] if args[:1] == ["--"] else args))
    elif name == "trap" and (operands := Arguments(args, mixed=False).operands):
        run(command, operands[0])
    elif name in ("su", "runuser", "script"):
        code = Arguments(args, "-c --command").get("-c", "--command")
        run(command, command.stdin() if code is None else code, code is not None)
    elif name == "find":
        unwrap_find(command)
    elif name == "git":
        unwrap_git(command)
    elif name in RUNNERS and args[:1] == [RUNNERS[name]]:
        start(command, Arguments(args[1:], "--with --python", mixed=False).operands)
    elif name == UNKNOWN and args:  # Such as $SUDO, which may be empty.
        start(command, args)


def run(
    command: Command,
    script: Word,
    keeps_stdin: bool = True,
    cwd: str = "",
    arguments: list[Word] | None = None,
) -> None:
    parser = Parser(script, cwd or command.cwd, command.piped if keeps_stdin else [])
    if arguments:
        parser.set_arguments(arguments)
    command.script, command.inner = script, parser.parse()


def run_file(command: Command, file: Word) -> None:
    if file in STDIN:
        run(command, command.stdin(), keeps_stdin=False)
    elif file.startswith("/dev/fd/"):
        run(command, output(file.sources))


def start(command: Command, words: list[Word], cwd: str = "") -> None:
    inner = Command(words, cwd or command.cwd, command.piped)
    inner.here = command.here
    command.inner.append(inner)


def unwrap_shell(command: Command) -> None:
    args = [Word("-o") if arg in ("+o", "+O") else arg for arg in command.args]
    args = [arg for arg in args if not (arg.startswith("+") and arg[1:].isalpha())]
    given = Arguments(args, "-o -O --rcfile --init-file", mixed=False)
    if given.has("-n", "--version", "--help"):
        return
    if given.has("-c") and given.operands:
        run(command, given.operands[0], arguments=given.operands[1:])
    elif given.has("-s") or not given.operands:
        run_file(command, Word("-"))
    else:
        run_file(command, given.operands[0])


def unwrap_windows_shell(command: Command) -> None:
    """PowerShell's grammar is close enough to cmd's to find the commands of both."""
    args = command.args
    marks = [
        i for i, a in enumerate(args) if a.lower() in ("-c", "-command", "/c", "//c")
    ]
    if command.name == "invoke-expression" or marks:
        args = args[marks[0] + 1 :] if marks else args
        command.script = join(args) if args and args != ["-"] else command.stdin()
        command.inner = read_powershell(command.script, command.cwd)


def unwrap_wrapper(command: Command) -> None:
    name = command.name
    valued, skipped = WRAPPERS[name]
    given = Arguments(command.args, valued, mixed=False)
    words = given.operands[skipped:]
    if name in ("env", "sudo"):
        while words and ("=" in words[0] or words[0] == "-"):
            words = words[1:]
    moves = name == "chroot" or given.has("-C", "-D", "--chdir", "--login")
    cwd = UNKNOWN if moves else ""

    if name == "command" and given.has("-v", "-V"):
        return
    if name == "env" and (code := given.get("-S", "--split-string")):
        run(command, join([code, *words]), cwd=cwd)
    elif name == "npx" and (code := given.get("-c", "--call")):
        run(command, code)
    elif name == "flock" and words[:1] in (["-c"], ["--command"]):
        run(command, join(words[1:]))
    elif name in ("watch", "parallel"):
        run(command, join(words))
    elif name in ("sudo", "doas") and given.has("-s", "-i", "--shell", "--login"):
        start(command, words or [Word("sh")], UNKNOWN)
    elif name == "xargs" and words:
        items = Word(UNKNOWN, command.stdin().sources)
        mark = given.get("-I", "-J") or ("{}" if given.has("-i", "--replace") else "")
        start(command, fill(words, mark, items) if mark else [*words, items])
        command.inner[0].here = Word("")
    elif words:
        start(command, words, cwd)


def unwrap_git(command: Command) -> None:
    args = command.args
    if "submodule" in args and "foreach" in args:
        words = Arguments(args[args.index(Word("foreach")) + 1 :], mixed=False).operands
        run(command, join(words), cwd=UNKNOWN)
    elif "rebase" in args and (
        code := Arguments(args, "-x --exec").get("-x", "--exec")
    ):
        run(command, code)


def unwrap_find(command: Command) -> None:
    actions: list[list[Word]] = []
    query: list[Word] = []
    words = query
    for word in command.words:
        if words is query and word in ("-exec", "-execdir", "-ok", "-okdir"):
            words = []
            actions.append(words)
        elif words is not query and word in (";", "+"):
            words = query
        else:
            words.append(word)
    found = Word(UNKNOWN, [Command(query, command.cwd, [])])
    for action in actions:
        start(command, fill(action, "{}", found))


def fill(words: list[Word], mark: str, value: Word) -> list[Word]:
    return [
        Word(word.replace(mark, value), word.sources + value.sources)
        if mark in word
        else word
        for word in words
    ]
