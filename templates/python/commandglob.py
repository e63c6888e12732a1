"""Matching a command against a pattern such as `terraform destroy *`."""

from __future__ import annotations

from fnmatch import fnmatchcase

from .shellwords import Command, Word


def fits_text(text: str, pattern: str) -> bool:
    """Match with `*` as the only wildcard. A final ` *` also matches nothing."""
    pattern = pattern.replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(text, pattern) or fnmatchcase(text, pattern.removesuffix(" *"))


def unbundled(words: list[Word] | list[str]) -> list[str]:
    """Return words with -rf as -r and -f. Longer ones are names, such as -force."""
    parts: list[str] = []
    for word in words:
        bundled = word[:1] == "-" and word[1:].isalpha() and len(word) <= 4
        parts += ["-" + letter for letter in word[1:]] if bundled else [word]
    return parts


def fits_command(command: Command, pattern: str) -> bool:
    """Match a command as it was typed, or as the program that its cmdlet mirrors."""
    if command.typed is not command.words:
        lowered = [Word(word.lower()) for word in command.typed]
        if fits_words(Command(lowered, "", []), pattern.lower()):
            return True
    return fits_words(command, pattern)


def fits_words(command: Command, pattern: str) -> bool:
    """Match a command, also by its program's path and with its options elsewhere."""
    program, *wanted = pattern.split()
    program = program.rpartition("/")[2].lower().removesuffix(".exe")
    if "*" in program:
        return fits_text(" ".join([command.name, *command.args]), pattern)
    if command.name != program:
        return False
    if fits_text(" ".join(command.args), " ".join(wanted)):
        return True
    args, wanted = unbundled(command.args), unbundled(wanted)
    if wanted[-1:] == ["*"]:
        for option in [word for word in wanted if word.startswith("-")]:
            given = [arg for arg in args if fits_text(arg.partition("=")[0], option)]
            if not given:
                return False
            args.remove(given[0])
            wanted.remove(option)
    # Options may stand before a subcommand, as in git -C dir push.
    for start, arg in enumerate([*args, ""]):
        if fits_text(" ".join(args[start:]), " ".join(wanted)):
            return True
        before = args[start - 1] if start else ""
        if not arg.startswith("-") and not (before[:1] == "-" and "=" not in before):
            break
    return False
