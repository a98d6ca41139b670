"""The command line. Results go to standard output, and everything else to standard error."""

import logging
import os
import sys
from collections.abc import Sequence

from graphwriter.cli.arguments import make_parser
from graphwriter.errors import GraphWriterError


def main(argv: Sequence[str] | None = None) -> int:
    arguments = make_parser().parse_args(argv)
    from graphwriter.cli import commands

    logger, handler = logging.getLogger("graphwriter"), logging.StreamHandler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        getattr(commands, arguments.command)(arguments)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain when it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (GraphWriterError, OSError) as error:
        print(f"graphwriter: error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
    return 0
