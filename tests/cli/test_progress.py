"""Long work shows progress on standard error, in a form that suits where that goes."""

import os
import pty
import re

from support import ENDLESS, KEYS, save

LINE = r"riffle: (preparing the files|compiling|partitioning), \d+ s"


def start_endless(riffle, **options):
    line = ("partition", save("a.npy", KEYS), "--where", ENDLESS, "-oout", "--device=cpu", "--json")
    return riffle.start(*line, **options)


def test_log_gets_whole_lines(riffle):
    with start_endless(riffle) as run:
        line = run.stderr.readline()
        run.kill()
        assert not run.stdout.read()
    assert re.fullmatch(LINE + "\n", line)


def test_terminal_gets_one_line_rewritten(riffle):
    screen, terminal = pty.openpty()
    with start_endless(riffle, stderr=terminal) as run:
        os.close(terminal)
        shown = ""
        while shown.count("riffle") < 2:
            shown += os.read(screen, 100).decode()
        run.kill()
    os.close(screen)
    assert re.match(LINE + "\r +\rriffle", shown)


def test_failure_before_any_work_shows_its_message_alone(riffle):
    message = riffle.refusal("partition", "missing.npy", "--where=x", "-oout")
    assert message == "riffle: missing.npy: No such file or directory\n"
