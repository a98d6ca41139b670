"""Errors that a user can fix. The command line prints them as one message, with no traceback."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class GraphWriterError(Exception):
    """The base of every error that graphwriter raises on purpose."""


class DataError(GraphWriterError, ValueError):
    """Input that cannot be read or used. The message names the file and record where there is one."""


class ConfigError(GraphWriterError, ValueError):
    """A setting, or a combination of settings, that cannot work."""


class ModelError(GraphWriterError):
    """A saved model that cannot be opened."""


class TrainingError(GraphWriterError):
    """A run that cannot start or go on. The last saved model is kept."""


def unknown_name(kind: str, name: str, valid: Iterable[str]) -> ConfigError:
    names = sorted(valid)
    close = difflib.get_close_matches(name, names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return ConfigError(f"unknown {kind} {name!r}.{hint} Choose from: {', '.join(names)}")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise GraphWriterError(
            f"this needs {module.partition('.')[0]}: run `pip install '.[{extra}]'` in graphwriter's folder"
        ) from error
