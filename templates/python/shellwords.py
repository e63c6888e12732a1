"""The words of a shell command: quotes, escapes and expansions. Nothing is run."""

from __future__ import annotations

import os
import re

from .pathglob import resolve

UNKNOWN = "\0"  # Stands for text that only running the command would tell.

# Inside a word that is being read, these mark what was not quoted.
SPLIT, OPEN, COMMA, CLOSE = "\1", "\2", "\3", "\4"
MARK_BRACES = str.maketrans("{,}", OPEN + COMMA + CLOSE)
MARK_SPACES = str.maketrans(" \t\n", SPLIT * 3)
UNMARK = str.maketrans(SPLIT + OPEN + COMMA + CLOSE, " {,}")

MAX_VALUE = 1 << 16  # A variable can double on every line.
MAX_FIELDS = 256  # So can the words of a brace expansion.
MAX_DEPTH = 50  # Of the brackets in arithmetic.

BARE = re.compile(r"""[^\s;&|<>()'"\\$`]+""", re.ASCII)
QUOTED = re.compile(r'[^"\\$`]+')
NAME = re.compile(r"[A-Za-z_]\w*|[0-9@*#?$!-]", re.ASCII)


class Word(str):
    """Text, and the commands whose output it holds."""

    sources: list[Command]

    def __new__(cls, text: str, sources: list[Command] | None = None) -> Word:  # noqa: PYI034
        word = super().__new__(cls, text)
        word.sources = sources or []
        return word


def join(words: list[Word], separator: str = " ") -> Word:
    sources = {source: None for word in words for source in word.sources}
    return Word(separator.join(words), list(sources))


class Command:
    """One simple command, with what the shell has arranged around it."""

    def __init__(self, words: list[Word], cwd: str, piped: list[Command]) -> None:
        self.words = words
        self.typed = words  # They differ for a cmdlet, whose words are translated.
        self.cwd = cwd
        self.piped = piped  # The stage before it in a pipeline.
        self.here: Word | None = None  # Standard input, if it is redirected.
        self.reads: list[Word] = []  # The targets of its input redirects.
        self.writes: list[Word] = []  # The targets of its output redirects.
        self.script: Word | None = None  # The shell code that it runs.
        self.inner: list[Command] = []  # The commands that it starts.

    @property
    def name(self) -> str:
        program = self.words[0].rpartition("/")[2] if self.words else ""
        return (program.rstrip(UNKNOWN) or program[:1]).lower().removesuffix(".exe")

    @property
    def args(self) -> list[Word]:
        return self.words[1:]

    def path(self, word: str) -> str:
        """Return the path that an argument names. It may hold UNKNOWN."""
        return resolve(self.cwd, word)

    def stdin(self) -> Word:
        return output(self.piped) if self.here is None else self.here

    def stdout(self) -> str:
        """Return what it prints, for the few programs where the words tell."""
        args: list[str] = [arg for arg in self.args if not arg.startswith("-")]
        if self.name == "echo":
            words = self.args
            while words and words[0] in ("-e", "-n", "-E", "-en", "-ne"):
                words = words[1:]
            return " ".join(words).replace("\\n", "\n")
        if self.name == "printf" and args:
            text = unescape(args[0])
            if text.count("%s") == 1:
                return "".join(text.replace("%s", arg) for arg in self.args[1:])
            return text
        if self.name == "tee" or (self.name == "cat" and not args):
            return self.stdin()
        if self.name == "which" or self.words[:2] == ["command", "-v"]:
            return " ".join(args)
        return self.cwd if self.name == "pwd" else UNKNOWN


def output(commands: list[Command]) -> Word:
    """Return what some commands print together."""
    text = "\n".join(command.stdout() for command in commands)
    return Word(text.rstrip("\n"), commands)


def unescape(text: str) -> str:
    """Return the value of $'text'."""
    try:
        raw = text.encode("latin-1", "backslashreplace")
        return raw.decode("unicode_escape") if "\\" in text else text
    except UnicodeError:
        return text


def expand_braces(text: str) -> list[str]:
    """Return the words that a{b,c} stands for."""
    done: list[str] = []
    todo = [text]
    while todo:
        if len(done) + len(todo) > MAX_FIELDS:
            return [UNKNOWN]
        word = todo.pop()
        end = word.find(CLOSE)
        start = word.rfind(OPEN, 0, max(end, 0))
        if start < 0:
            done.append(word)
            continue
        body = word[start + 1 : end]
        choices = body.split(COMMA) if COMMA in body else ["{" + body + "}"]
        todo += [word[:start] + choice + word[end + 1 :] for choice in choices[::-1]]
    return done


class WordReader:
    """Reads words. Like the rest of the reader, it goes on past a syntax error."""

    def __init__(self, text: str, cwd: str) -> None:
        self.text = text
        self.pos = 0
        self.cwd = cwd
        self.variables = {"IFS": Word(" "), "SHELL": Word("sh")}
        for name in ("HOME", "TMPDIR"):
            self.variables[name] = Word(os.environ.get(name, UNKNOWN))

    def set_arguments(self, words: list[Word]) -> None:
        """Give values to $0, $1 and so on."""
        self.variables.update({str(i): word for i, word in enumerate(words)})
        self.variables["@"] = self.variables["*"] = join(words[1:], SPLIT)

    def subshell(self, closer: str) -> list[Command]:
        """Read commands up to closer, and return those whose output is its own."""
        raise NotImplementedError

    def at(self, *prefixes: str) -> bool:
        return self.text.startswith(prefixes, self.pos)

    def take(self, *prefixes: str) -> str:
        """Step over the first of the prefixes that is next, and return it."""
        for prefix in prefixes:
            if self.text.startswith(prefix, self.pos):
                self.pos += len(prefix)
                return prefix
        return ""

    def take_match(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.pos)
        if not match:
            return ""
        self.pos = match.end()
        return match.group()

    def take_char(self) -> str:
        self.pos += 1
        return self.text[self.pos - 1 : self.pos]

    def take_until(self, closer: str, escapes: bool = False) -> str:
        start = self.pos
        while self.pos < len(self.text) and not self.at(closer):
            self.pos += 2 if escapes and self.at("\\") else 1
        self.pos += len(closer)
        return self.text[start : self.pos - len(closer)]

    def fields(self) -> list[Word]:
        """Read one word, and return the arguments that it becomes."""
        word = self.marked_word()
        texts = expand_braces(word) if OPEN in word else [word]
        if SPLIT in word:
            texts = [field for text in texts for field in text.split(SPLIT) if field]
        return [Word(text.translate(UNMARK), word.sources) for text in texts]

    def word(self) -> Word:
        """Read one word that is not split, such as the value of an assignment."""
        word = self.marked_word()
        return Word(word.translate(UNMARK), word.sources)

    def marked_word(self) -> Word:
        parts = []
        if self.at("~"):
            user, slash, rest = self.take_match(BARE).partition("/")
            home = self.variables["HOME"] if user == "~" else UNKNOWN
            parts.append(Word(home + slash + rest.translate(MARK_BRACES)))
        while (part := self.part()) is not None:
            parts.append(part)
        return join(parts, "")

    def part(self) -> Word | None:
        if bare := self.take_match(BARE):
            return Word(bare.translate(MARK_BRACES))
        if self.take("\\"):
            return Word(self.take_char().strip("\n"))
        if self.take("'"):
            return Word(self.take_until("'"))
        if self.take("$'"):
            return Word(unescape(self.take_until("'", escapes=True)))
        if self.take('"', '$"'):
            return self.quoted('"')
        if self.take("<(", ">("):
            return Word("/dev/fd/63", self.subshell(")"))
        if self.at("$", "`"):
            value = self.expansion()
            return Word(value.translate(MARK_SPACES) or SPLIT, value.sources)
        return None

    def quoted(self, closer: str) -> Word:
        """Read the inside of double quotes or, with no closer, a here-document."""
        parts = []
        while self.pos < len(self.text) and not self.take(closer):
            if self.at("$", "`"):
                parts.append(self.expansion(in_quotes=True))
            elif escape := self.take("\\$", "\\`", "\\\\", "\\\n", "\\" + closer):
                parts.append(Word(escape[1:].strip("\n") if escape[1:] else escape))
            else:
                parts.append(Word(self.take_match(QUOTED) or self.take_char()))
        return join(parts, "")

    def expansion(self, in_quotes: bool = False) -> Word:
        if self.take("`"):
            code = self.take_until("`", escapes=True)
            outer = self.enter(re.sub(r"\\([$`\\])", r"\1", code))
            commands = self.subshell("")
            self.text, self.pos = outer
            return output(commands)
        self.take("$")
        if self.arithmetic():
            return Word(UNKNOWN)
        if self.take("("):
            return output(self.subshell(")"))
        if self.take("{"):
            return self.parameter(in_quotes)
        name = self.take_match(NAME)
        return self.variable(name) if name else Word("$")

    def enter(self, text: str) -> tuple[str, int]:
        """Turn to other text, and return the place to come back to."""
        outer = self.text, self.pos
        self.text, self.pos = text, 0
        return outer

    def arithmetic(self) -> bool:
        """Read ((...)) if that is next, and is not two subshells."""
        if not self.at("(("):
            return False
        depth = 0
        for end in range(self.pos + 1, len(self.text)):
            depth += {"(": 1, ")": -1}.get(self.text[end], 0)
            if depth in (0, MAX_DEPTH):
                break
        if depth or not self.text.startswith("))", end):
            return False
        self.expand(self.text[self.pos + 2 : end])
        self.pos = end + 2
        return True

    def expand(self, text: str) -> Word:
        """Return text with its expansions done, as in a here-document."""
        outer = self.enter(text)
        value = self.quoted("")
        self.text, self.pos = outer
        return value

    def parameter(self, in_quotes: bool) -> Word:
        """Read the rest of ${...}."""
        name = self.take_match(NAME)
        if self.take("}", "[@]}", "[*]}"):
            return self.variable(name)
        operator = self.take(":-", ":=", ":?", "-", "=")
        parts = []
        while self.pos < len(self.text) and not self.take("}"):
            if self.at("$", "`", '"', "\\") or (self.at("'") and not in_quotes):
                parts.append(self.part() or Word(""))
            else:
                parts.append(Word(self.take_char()))
        value = self.variable(name)
        if operator and value not in ("", UNKNOWN):
            return value
        # The default is the likely value, but the variable may hold another.
        default = parts if operator not in ("", ":?") else []
        return join([*default, Word(UNKNOWN, value.sources)], "")

    def variable(self, name: str) -> Word:
        value = Word(self.cwd) if name == "PWD" else self.variables.get(name)
        return Word(UNKNOWN) if value is None or len(value) > MAX_VALUE else value
