#!/usr/bin/env python3
"""Notification and Stop: tells the user on the desktop, or else through the terminal."""

from __future__ import annotations

import json
import os
import subprocess
import sys

from notify_lib import hookio

TIME_LIMIT = 5  # Seconds; less than the handler's timeout.
LONGEST = 160

# The scripts take the text as arguments or variables, so that it never becomes code.
APPLE_SCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
TOAST = """
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$xml = $manager::GetTemplateContent('ToastText02')
$texts = $xml.GetElementsByTagName('text')
$texts.Item(0).InnerText = $env:NOTIFY_TITLE
$texts.Item(1).InnerText = $env:NOTIFY_TEXT
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'
$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))
"""


def desktop_command(system: str, title: str, text: str) -> list[str]:
    if system == "darwin":
        return ["osascript", "-e", APPLE_SCRIPT, title, text]
    if system == "win32":
        return ["powershell", "-NoProfile", "-NonInteractive", "-Command", TOAST]
    markup = text.replace("&", "&amp;").replace("<", "&lt;")
    return ["notify-send", "--app-name=Claude Code", "--", title, markup]


def show_on_desktop(title: str, text: str) -> bool:
    if hookio.option("via") == "terminal" or os.environ.get("SSH_CONNECTION"):
        return False
    try:
        subprocess.run(
            desktop_command(sys.platform, title, text),
            env={**os.environ, "NOTIFY_TITLE": title, "NOTIFY_TEXT": text},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIME_LIMIT,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def one_line(text: object) -> str:
    """Return text without the characters that could end an escape sequence."""
    return " ".join(
        "".join(c if c.isprintable() else " " for c in str(text)[:LONGEST]).split()
    )


def main() -> None:
    event = hookio.read_event()
    finished = event.get("hook_event_name") == "Stop"
    wanted = ("finished" if finished else "input") in hookio.list_option("when")
    if not wanted or event.get("background_tasks"):
        return
    title = one_line("Claude Code: " + os.path.basename(hookio.project_dir(event)))
    # Claude's answer stays out, since a notification may show on a locked screen.
    text = (
        "Claude has finished."
        if finished
        else one_line(event.get("message") or "Claude needs your input.")
    )
    if not show_on_desktop(title, text):
        # A terminal that does not know OSC 9 still rings the bell.
        print(json.dumps({"terminalSequence": f"\x1b]9;{title}: {text}\a\a"}))


if __name__ == "__main__":
    main()
