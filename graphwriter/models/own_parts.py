"""Names for encoders and decoders that are given as objects. A saved model holds only the name."""

import hashlib
import types
from typing import Any

import torch
from torch import nn

from graphwriter.errors import ConfigError
from graphwriter.registry import Registry

# The `_describe` string of the part behind each `own:` name, by registry and name.
_DESCRIPTIONS: dict[tuple[str, str], str] = {}


def object_name(part: Any) -> str:
    return getattr(part, "__name__", type(part).__name__)


def register_object(registry: Registry, part: Any, *, dim: int) -> str:
    """Register `part` if need be, and return its name. A name is never reused for a different layer.

    A function or class gets `own:<its name>`. If that is taken, or `part` is a lambda, a closure or an instance,
    a digest of what it builds follows, which is the same in every process.
    """
    if known := [name for name in registry if registry[name] is part and (registry.kind, name) not in _DESCRIPTIONS]:
        return known[0]
    builds_layer = registry.kind == "encoder" and not isinstance(part, type | nn.Module)
    description = _describe(_build(part, dim) if builds_layer else part)
    # The prefix keeps a function called `gcn` from replacing the built-in encoder.
    name = f"own:{object_name(part)}"
    is_named = getattr(part, "__name__", "").isidentifier() and not getattr(part, "__closure__", None)
    if not is_named or (name in registry and _DESCRIPTIONS.get((registry.kind, name)) != description):
        name += f"-{hashlib.sha256(description.encode()).hexdigest()[:8]}"
    _DESCRIPTIONS[registry.kind, name] = description
    registry[name] = _pinned(part, name, dim, description) if builds_layer else part
    return name


def _build(factory: Any, dim: int) -> nn.Module:
    with torch.random.fork_rng(devices=[]):
        return factory(dim)


def _pinned(factory: Any, name: str, dim: int, description: str) -> Any:
    """A copy of `factory` with its variables frozen, so that a lambda made in a loop keeps building the same layer."""
    if isinstance(factory, types.FunctionType):
        cells = tuple(types.CellType(cell.cell_contents) for cell in factory.__closure__ or ())
        keywords = factory.__kwdefaults__
        factory = types.FunctionType(factory.__code__, dict(factory.__globals__), None, factory.__defaults__, cells)
        factory.__kwdefaults__ = keywords

    def build(width: int) -> nn.Module:
        if _describe(_build(factory, dim)) != description:
            raise ConfigError(f"the function behind {name!r} now builds another layer: register the first by that name")
        return factory(width)

    return build


def _describe(part: Any) -> str:
    """A string of the part's structure and plain settings, without weights or memory addresses."""
    if isinstance(part, nn.Module):
        settings = {name: value for name, value in vars(part).items() if name != "training" and "hook" not in name}
        return _describe([type(part), settings])
    if isinstance(part, type):
        return part.__name__ + _describe([each for each in vars(part).values() if isinstance(each, types.FunctionType)])
    if isinstance(part, types.FunctionType):
        held = [cell.cell_contents for cell in part.__closure__ or ()]
        return _describe([part.__code__, [each for each in held if isinstance(each, str | int | float)]])
    if isinstance(part, types.CodeType):
        return _describe([part.co_code, part.co_names, part.co_consts])
    if isinstance(part, dict | list | tuple):
        return f"({','.join(map(_describe, part.items() if isinstance(part, dict) else part))})"
    if isinstance(part, torch.Tensor):
        return str(part.shape)
    return repr(part) if isinstance(part, str | bytes | int | float | None) else object_name(part)
