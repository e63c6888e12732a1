"""Finding a credential in text, by its issuer's format or by the name that it is given."""

from __future__ import annotations

import re

# The kind, the prefixes, and the pattern of the rest. A pattern is compiled
# only if the text has one of its prefixes, because compiling takes most of a run.
FORMATS = (
    ("an Anthropic API key", "sk-ant-", r"[\w-]{20,}"),
    (
        "an API key",
        "sk- gsk_ xai- pplx- lin_api_ ntn_ sbp_ dop_v1_ sntrys_",
        r"[\w-]{30,}",
    ),
    ("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{30,}"),
    ("a GitLab token", "glpat-", r"[\w-]{20,}"),
    ("a Slack token", "xoxb- xoxp- xoxa- xoxs- xapp-", r"[\w-]{16,}"),
    ("an AWS access key", "AKIA ASIA", r"[A-Z0-9]{16}\b"),
    ("a Google API key", "AIza", r"[\w-]{30,}"),
    ("a Stripe key", "sk_live_ sk_test_ rk_live_ whsec_", r"\w{20,}"),
    ("an npm token", "npm_", r"[A-Za-z0-9]{36}"),
    ("a PyPI token", "pypi-", r"[\w-]{50,}"),
    ("a Hugging Face token", "hf_", r"[A-Za-z0-9]{30,}"),
    ("a SendGrid key", "SG.", r"[\w-]{20,}\.[\w-]{40,}"),
    ("a JSON Web Token", "eyJ", r"[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}"),
    (
        "a webhook",
        "hooks.slack.com/services/ discord.com/api/webhooks/",
        r"[\w/-]{24,}",
    ),
    ("a token", "Bearer", r" [\w.+/=-]{24,}"),
    (
        "a private key",
        "KEY----- BLOCK-----",
        r"(?:\s|\\[rn])+(?:[\w-]+: .*\s+){0,3}[\w+/=]{40,}",
    ),
)
URL_PASSWORD = r"://[^\s:/@]{0,64}:([^\s/@]{8,128})@(?!localhost|127\.|[\w.-]*example)"
NAMES = ("password", "passwd", "secret", "token", "key")
ASSIGNED = (
    r"(?i)(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_-]?key)"
    r"""["']?\s{0,3}(?::=|=>|[:=])\s{0,3}["']?([\w+/=!@#%^&*~-]{12,200})(?=["'\s;,]|$)"""
)
PLACEHOLDERS = (
    *(
        "xxxx",
        "***",
        "...",
        "your",
        "example",
        "placeholder",
        "changeme",
        "redacted",
        "dummy",
        "fake",
    ),
    *(
        "sample",
        "replace",
        "000000",
        "password",
        "secret",
        "test",
        "${",
        "{{",
        "<",
        "%s",
    ),
)
# The sample token of jwt.io, whose subject is 1234567890.
SAMPLE_CLAIMS = "eyJzdWIiOiIxMjM0NTY3ODkw"


def is_placeholder(value: str) -> bool:
    marked = any(mark in value.lower() for mark in PLACEHOLDERS)
    return marked or value[0] in "$%{[" or len(set(value)) < 6 or SAMPLE_CLAIMS in value


def looks_generated(value: str) -> bool:
    """Tell a random value from words: it often changes between letters and digits."""
    kinds = [(c.isdigit(), c.isupper()) for c in value if c.isalnum()]
    changes = sum(a != b and b != (False, False) for a, b in zip(kinds, kinds[1:]))
    return any(c.isdigit() for c in value) and changes >= max(len(value) // 8, 3)


def find(text: str) -> tuple[str, int] | None:
    """Return the kind and the offset of a credential, or None."""
    for kind, prefixes, rest in FORMATS:
        for prefix in (p for p in prefixes.split() if p in text):
            for match in re.finditer(rf"(?<!\w){re.escape(prefix)}({rest})", text):
                value = match[1].strip()
                if (
                    kind == "a private key"
                    and "PRIVATE"
                    not in text[max(match.start() - 20, 0) : match.start()]
                ):
                    continue
                # Prefixes such as sk- also start ordinary names.
                is_words = all(
                    len(word) < 16 for word in re.split("[-_]", value)
                ) and not looks_generated(value)
                if not is_placeholder(value) and not is_words:
                    return kind, match.start()
    lower = text.lower()
    for kind, pattern, possible in (
        ("a password in a URL", URL_PASSWORD, "://" in text and "@" in text),
        ("a password or a token", ASSIGNED, any(name in lower for name in NAMES)),
    ):
        for match in re.finditer(pattern, text) if possible else ():
            if not is_placeholder(match[1]) and looks_generated(match[1]):
                return kind, match.start()
    return None
