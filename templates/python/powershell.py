"""The commands of a PowerShell script, with cmdlets as the programs that they mirror."""

from __future__ import annotations

import os
import re

from .cmdlets import translate
from .shellwords import UNKNOWN, Command, Word, WordReader, join

BLANKS = re.compile(r"(?:[^\S\n]|`\r?\n|,|<#.*?#>|#[^\n]*)*", re.DOTALL)
BARE = re.compile(r"""[^\s;&|<>(){},'"`$]+""")
VARIABLE = re.compile(r"\$(?:\{[^}]*\}|(?:\w+:)?\w+)")
ASSIGNMENT = re.compile(VARIABLE.pattern + r"\s*\+?=")
REDIRECT = re.compile(r"[\d*]?>>?(?:&\d)?")


class PowerShellParser(WordReader):
    """Collects every command of a script, in whatever block it stands."""

    def __init__(self, text: str, cwd: str) -> None:
        super().__init__(text, cwd)
        self.commands: list[Command] = []
        home = Word(os.path.expanduser("~"))
        self.variables = dict.fromkeys(("home", "env:home", "env:userprofile"), home)
        self.variables["false"] = Word("$false")

    def parse(self) -> list[Command]:
        self.subshell("")
        return self.commands

    def subshell(self, closer: str) -> list[Command]:
        """Read statements up to closer, and return the last stage of each."""
        stages: list[Command] = []
        piped: list[Command] = []
        while self.pos < len(self.text) and not (closer and self.take(closer)):
            start = self.pos
            stage = self.statement(piped)
            if not self.at("||") and self.take("|"):
                piped = stage
            elif stage or not self.at("\n"):  # A pipeline may go on in the next line.
                stages, piped = stages + stage, []
            if self.pos == start:
                self.pos += 1
        return stages

    def statement(self, piped: list[Command]) -> list[Command]:
        self.take_match(BLANKS)
        target = self.take_match(ASSIGNMENT)
        self.take_match(BLANKS)
        is_value = self.at("'", '"', "@", "$", "(")
        self.take("& ", ". ")
        command = Command([], self.cwd, piped)
        while True:
            self.take_match(BLANKS)
            start = self.pos
            if redirect := self.take_match(REDIRECT):
                self.take_match(BLANKS)
                command.writes += [] if "&" in redirect else [self.word()]
                continue
            if self.take("{"):
                self.variables["_"] = Word(UNKNOWN, piped)
                self.subshell("}")
                continue
            word = self.word()
            if self.pos == start:
                break
            command.words.append(word)
        if target:
            name = target.strip("${} +=").lower()
            whole = is_value and len(command.words) == 1
            self.variables[name] = (
                command.words[0] if whole else Word(UNKNOWN, [command])
            )
        if not command.words:
            return []
        if is_value:  # A value at the start of a statement is printed, and not run.
            command.words.insert(0, Word("echo"))
        translate(command)
        if command.name == "cd":
            known = command.args and UNKNOWN not in command.args[0]
            self.cwd = (
                os.path.normpath(command.path(command.args[0])) if known else UNKNOWN
            )
        self.commands.append(command)
        return [command]

    def word(self) -> Word:
        parts = [self.variables["home"]] if self.take("~") else []
        while (part := self.part()) is not None:
            parts.append(part)
        return join(parts, "")

    def part(self) -> Word | None:
        if self.take("@'"):
            return Word(self.take_until("\n'@").strip("\r\n"))
        if self.take('@"'):
            return self.quoted('\n"@')
        if self.take("@(", "("):
            return self.value_of(self.subshell(")"))
        if self.take("'"):
            return Word(self.take_until("'"))
        if self.take('"'):
            return self.quoted('"')
        if self.at("$"):
            return self.expansion()
        if not self.at("`\n", "`\r") and self.take("`"):
            return Word(self.take_char())
        bare = self.take_match(BARE)
        if bare.lower().endswith(".downloadstring"):
            return Word(UNKNOWN, [Command([Word("curl")], self.cwd, [])])
        return Word(bare) if bare else None

    def quoted(self, closer: str) -> Word:
        parts = []
        while self.pos < len(self.text) and not self.take(closer):
            if self.at("$"):
                parts.append(self.expansion())
            else:
                self.take("`")
                parts.append(Word(self.take_char()))
        return join(parts, "")

    def expansion(self, in_quotes: bool = False) -> Word:
        if self.take("$("):
            return self.value_of(self.subshell(")"))
        name = self.take_match(VARIABLE).strip("${}").lower()
        if not name:
            return Word(self.take_char())
        return self.variable("PWD" if name == "pwd" else name)

    def value_of(self, stages: list[Command]) -> Word:
        return Word(stages[0].stdout() if len(stages) == 1 else UNKNOWN, stages)
