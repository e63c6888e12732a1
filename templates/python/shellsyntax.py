"""The grammar of a shell command: lists, pipelines, compound commands, redirects."""

from __future__ import annotations

import os
import re

from .shellwords import BARE, SPLIT, UNKNOWN, Command, Word, WordReader, join, output

BLANKS = re.compile(r"(?:[ \t\r\f\v]|\\\n)*(?:#[^\n]*)?")
REDIRECT = re.compile(r"(?:\d*(?:<<<|<<-|<<|<>|<&|>>|>\||>&|<|>)|&>>?)(?!\()")
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(?:\[[^\]\s]*\])?\+?=", re.ASCII)

CLOSERS = {"{": "}", "if": "fi", "while": "done", "until": "done"}
PREFIXES = ("!", "then", "elif", "else", "do", "coproc")
DECLARATIONS = ("export", "local", "declare", "readonly", "typeset")


class Parser(WordReader):
    """Collects every simple command of a script, in whatever branch it stands."""

    def __init__(self, text: str, cwd: str, piped: list[Command]) -> None:
        super().__init__(text, cwd)
        self.piped = piped
        self.commands: list[Command] = []
        self.heredocs: list[tuple[Command, str, bool, bool]] = []

    def parse(self) -> list[Command]:
        self.sequence("")
        return self.commands

    def subshell(self, closer: str) -> list[Command]:
        cwd, variables = self.cwd, dict(self.variables)
        commands = self.sequence(closer)
        self.cwd, self.variables = cwd, variables
        return commands

    def skip(self, newlines: bool = False) -> bool:
        """Step over blanks and a comment, and tell whether any text is left."""
        self.take_match(BLANKS)
        while newlines and self.take("\n"):
            self.read_heredocs()
            self.take_match(BLANKS)
        return self.pos < len(self.text)

    def keyword(self, *words: str) -> str:
        """Step over the next word if it is one of these, unquoted."""
        match = BARE.match(self.text, self.pos)
        if not match or match.group() not in words:
            return ""
        if self.text.startswith(("'", '"', "$"), match.end()):
            return ""
        return self.take(match.group())

    def sequence(self, closer: str) -> list[Command]:
        commands = []
        while self.skip(newlines=True):
            if self.keyword(closer) or (closer == ")" and self.take(")")):
                break
            if closer == "esac" and self.take(";;&", ";;", ";&"):
                self.case_pattern()
                continue
            start = self.pos
            commands += self.and_or()
            if self.pos == start:
                self.pos += 1  # A separator, or a stray bracket.
        return commands

    def and_or(self) -> list[Command]:
        before = self.cwd
        commands = self.pipeline()
        # Where a cd may fail or be skipped, the folder is known only along its &&.
        certain = self.cwd if self.cwd == before or is_folder(self.cwd) else UNKNOWN
        while self.skip() and (operator := self.take("&&", "||")):
            if operator == "||" and self.cwd != certain:
                self.cwd = UNKNOWN
            self.skip(newlines=True)
            commands += self.pipeline()
        if self.cwd != certain or (self.at("&") and self.cwd != before):
            self.cwd = UNKNOWN
        return commands

    def pipeline(self) -> list[Command]:
        piped, cwd = self.piped, self.cwd
        stage = self.command()
        while self.skip() and not self.at("||") and self.take("|&", "|"):
            self.skip(newlines=True)
            self.piped, self.cwd = stage, cwd
            stage = self.command()
            self.cwd = cwd
        self.piped = piped
        return stage

    def command(self) -> list[Command]:
        while self.skip() and self.keyword(*PREFIXES):
            self.skip(newlines=True)
        start = self.pos
        if self.keyword("time"):
            self.skip()
        commands = self.compound()
        if commands is None:
            self.pos = start  # Before a simple command, time is a wrapper.
            return self.simple()
        redirects = self.add([])
        while self.skip() and self.redirect(redirects):
            pass
        return commands

    def compound(self) -> list[Command] | None:
        if self.arithmetic():
            return []
        if self.take("("):
            return self.subshell(")")
        if opener := self.keyword(*CLOSERS):
            return self.sequence(CLOSERS[opener])
        if self.keyword("for", "select"):
            self.loop_header()
            return self.sequence("done")
        if self.keyword("case"):
            self.words_until("in")
            self.case_pattern()
            return self.sequence("esac")
        if self.keyword("[["):
            self.words_until("]]")
            return []
        if self.keyword("function"):
            self.skip()
            self.word()
            return []
        return None

    def words_until(self, closer: str) -> list[Word]:
        """Read words that are no command, such as the items of an array."""
        words = []
        while self.skip(newlines=True):
            if self.keyword(closer) or (closer == ")" and self.take(")")):
                break
            start = self.pos
            words += self.fields()
            self.pos = max(self.pos, start + 1)
        return words

    def case_pattern(self) -> None:
        start = self.pos if self.skip(newlines=True) else len(self.text)
        if self.keyword("esac"):
            self.pos = start
        else:
            self.words_until(")")

    def loop_header(self) -> None:
        self.skip()
        if self.arithmetic():
            return
        name = self.word()
        values = [Word("for")]
        if self.skip(newlines=True) and self.keyword("in"):
            while self.skip() and not self.at("\n", ";", "&", "|", "(", ")", "<", ">"):
                values += self.fields()
        self.variables[name] = Word(UNKNOWN, [Command(values, self.cwd, [])])

    def add(self, words: list[Word]) -> Command:
        self.commands.append(Command(words, self.cwd, self.piped))
        return self.commands[-1]

    def simple(self) -> list[Command]:
        command = self.add([])
        assigned: dict[str, Word] = {}
        while self.skip():
            start = self.pos
            declares = not command.words or command.words[0] in DECLARATIONS
            if self.redirect(command) or (declares and self.assignment(assigned)):
                continue
            fields = self.fields()
            if self.pos == start:
                break
            command.words += fields
        if not command.words or command.name in DECLARATIONS:
            self.variables.update(assigned)
        self.follow(command)
        return [command] if command.words else []

    def assignment(self, assigned: dict[str, Word]) -> bool:
        target = self.take_match(ASSIGNMENT)
        if not target:
            return False
        is_array = self.take("(")
        value = join(self.words_until(")"), SPLIT) if is_array else self.word()
        if target.endswith("+="):
            value = join([self.variable(target[:-2]), value], SPLIT if is_array else "")
        elif "[" in target:  # One item changes, and the whole is no longer known.
            target, value = target.partition("[")[0], Word(UNKNOWN)
        assigned[target.rstrip("+=")] = value
        return True

    def follow(self, command: Command) -> None:
        """Do to the reader what a builtin does to the shell."""
        operands = [arg for arg in command.args if not arg.startswith("-")]
        if command.name in ("cd", "pushd", "popd"):
            self.cwd = UNKNOWN
            if operands and UNKNOWN not in command.path(operands[0]):
                self.cwd = os.path.normpath(command.path(operands[0]))
        elif command.name in ("read", "unset"):
            for name in operands:
                self.variables[name] = Word(UNKNOWN, command.piped)

    def redirect(self, command: Command) -> bool:
        operator = self.take_match(REDIRECT).lstrip("0123456789")
        if not operator:
            return False
        self.skip()
        start = self.pos
        target = self.word()
        if operator in ("<<", "<<-"):
            quoted = any(quote in self.text[start : self.pos] for quote in "'\"\\")
            self.heredocs.append((command, target, quoted, operator == "<<-"))
        elif operator == "<<<":
            command.here = target
        elif operator == "<":
            command.reads.append(target)
            command.here = output(target.sources) if target.sources else Word(UNKNOWN)
        elif operator != "<&" and not (operator == ">&" and is_descriptor(target)):
            command.writes.append(target)
        return True

    def read_heredocs(self) -> None:
        """Read the bodies of the here-documents that the last line opened."""
        heredocs, self.heredocs = self.heredocs, []
        for command, delimiter, quoted, strip_tabs in heredocs:
            lines = []
            while self.pos < len(self.text):
                end = self.text.find("\n", self.pos)
                end = len(self.text) if end < 0 else end
                line = self.text[self.pos : end].lstrip("\t" if strip_tabs else "")
                if line.startswith(delimiter + ")"):  # It ends a substitution too.
                    self.pos = end - len(line) + len(delimiter)
                    break
                self.pos = end + 1
                if line.rstrip("\r") == delimiter:
                    break
                lines.append(line)
            body = "\n".join(lines)
            command.here = Word(body) if quoted else self.expand(body)


def is_descriptor(target: str) -> bool:
    return target == "-" or target.rstrip("-").isdigit()


def is_folder(path: str) -> bool:
    return UNKNOWN not in path and os.path.isdir(path)
