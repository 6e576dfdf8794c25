"""Runs a command. Its result goes to standard output, and notes or an error to standard error."""

import os
import sys
import warnings
from collections.abc import Sequence

from threadpoolctl import threadpool_limits

from kernelstudio.cli import commands
from kernelstudio.cli.arguments import parse
from kernelstudio.cli.command_line import CommandLine
from kernelstudio.cli.spelling import as_printed, spell_what_the_console_lacks
from kernelstudio.errors import InputError
from kernelstudio.formats.tables.cells import tidy
from kernelstudio.i18n import LANGUAGES, set_language, terminal_language, tr

BAD_INPUT = 2
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # what a shell reports for those two signals


def run_command(words: Sequence[str]) -> int:
    spell_what_the_console_lacks()
    language = terminal_language()
    can_print = as_printed(LANGUAGES[language]) == LANGUAGES[language]
    # JSON is for programs, and a preset's class names would change with the language.
    set_language(language if can_print and "--json" not in words else "en")
    try:
        # Remarks wait until the work is done, so that an error is always the only line.
        with warnings.catch_warnings(record=True) as caught, threadpool_limits(1):
            command, given = parse(words)
            if command == "menu-entry":
                output, remarks = commands.menu_entry(present="remove" not in given), []
            else:
                line = CommandLine(command, given)
                output, remarks = getattr(commands, command)(line), line.remarks
        for remark in (*remarks, *(str(warning.message) for warning in caught)):
            _say(remark)
        if output:
            print(output, flush=True)
    except InputError as error:
        _say(str(error))
        return BAD_INPUT
    except SystemExit:  # argparse has printed the help or the version
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:  # such as a full disk behind standard output
        _say(tr(error.strerror or str(error)))
        return BAD_INPUT
    return 0


def _say(text: str) -> None:
    if sys.stderr is not None:  # a windowed build has none
        print(f"kernelstudio: {tidy(text)}", file=sys.stderr)
