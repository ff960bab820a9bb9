"""The console, through a pipe and on a terminal."""
import os
import pty
import select
import subprocess

from kit import PROGRAM, streamlab, write


def console(*lines, **options):
    return streamlab("console", stdin="".join(line + "\n" for line in lines), **options)


def test_piped_lines_give_a_transcript():
    done = console("xadd s 1 名 值", "as bob", "xread block 0 streams s $", "> XADD s 2 a b", "exit",
                   "PING")
    assert done.stdout.startswith('> xadd s 1 名 值\n"1-0"\nbob> xread block 0 streams s $\n'
                                  '(blocked)\n> XADD s 2 a b\n"2-0"\nbob<\n')
    assert "PING" not in done.stdout


def test_undo_takes_back_data_time_and_waits():
    done = console("XADD s * a 1", "SIM ADVANCE 5s", "XREAD BLOCK 0 STREAMS s $", "undo 2",
                   "XADD s * a 2")
    assert "# Undone: > SIM ADVANCE 5s\n" in done.stdout
    assert done.stdout.endswith('"1700000000000-1"\n')


def test_a_refused_line_is_named_and_the_rest_goes_on():
    done = console('ECHO "a', "undo", "as 9 ", "PING", status=2)
    assert "stdin:1: unbalanced quote" in done.stderr and "stdin:2: Nothing to undo" in done.stderr
    assert "stdin:3: A client's name" in done.stderr
    assert done.stdout == "> PING\nPONG\n"


def test_save_replaces_only_its_own_file_and_can_be_resumed(tmp_path):
    theirs = write(tmp_path / "theirs.redis", "precious")
    done = console("XADD s 1 a b", "save mine.redis", "help", "# why", "XLEN s", "save mine.redis",
                   "save theirs.redis", cwd=tmp_path, status=2)
    assert "exists already" in done.stderr and theirs.read_text() == "precious"
    saved = '> XADD s 1 a b\n"1-0"\n# why\n> XLEN s\n(integer) 1\n'
    assert (tmp_path / "mine.redis").read_text() == saved
    resumed = streamlab("console", "mine.redis", stdin="DEL s\n", cwd=tmp_path)
    assert resumed.stdout == saved + "> DEL s\n(integer) 1\n"


def test_help_gives_the_syntax_or_the_nearest_name():
    assert "# XGROUP DESTROY key group\n" in console("help xgroup destroy").stdout
    assert console("help xautoclam").stdout == "# Did you mean XAUTOCLAIM?\n"
    assert "SIM ADVANCE" in console("help").stdout


def converse(home, exchanges):
    """Types each text on a terminal once the last answer, and then a prompt, has been shown."""
    master, terminal = pty.openpty()
    process = subprocess.Popen([PROGRAM, "console"], stdin=terminal, stdout=terminal,
                               env={**os.environ, "TERM": "xterm", "XDG_STATE_HOME": str(home)})
    try:
        for typed, answer in [("", "press Tab"), *exchanges]:
            os.write(master, typed.encode())
            shown = b""
            while b"> " not in shown.partition(answer.encode())[2]:
                assert select.select([master], [], [], 120)[0], shown
                shown += os.read(master, 4096)
        os.write(master, b"exit\n")
        assert process.wait(120) == 0
    finally:
        process.kill()
        os.close(master)
        os.close(terminal)


def test_a_terminal_has_completion_chinese_and_history(tmp_path):
    converse(tmp_path, [("xad\t邮件 1 a 张三四\x7f\n", '"1-0"'),
                        ("xrang\t邮\t- +\n", '"张三"'),
                        ("xlen\n", "# XLEN key"),
                        ("multi\n", "(TX)"),
                        ("discard\n", "OK"),
                        ("ECHO remembered\n", '"remembered"')])
    converse(tmp_path, [("\x10\x10\n", '"remembered"')])
