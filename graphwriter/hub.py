"""Pretrained networks, through transformers: fetched once for training, and rebuilt from a saved model offline."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

import torch

from graphwriter.errors import ModelError, import_extra

_NAMES_CODE = re.compile("^_|auto_map|implementation")


def transformers() -> ModuleType:
    return import_extra("transformers", "pretrained")


@dataclass(frozen=True)
class Backbone:
    """All of a pretrained network but its weights, as JSON.

    Attributes:
        architecture: Its transformers configuration.
        tokenizer: In the format of the tokenizers library.
        special_ids: The tokenizer's "pad", "unk" and "eos".
    """

    architecture: Mapping[str, Any]
    tokenizer: str
    special_ids: Mapping[str, int]

    @classmethod
    def fetch(cls, name: str) -> "Backbone":
        """`name` is a model on the Hugging Face hub, or a folder."""
        architecture, tokenizer = fetch(name, "AutoConfig"), fetch_tokenizer(name)
        special_ids = {kind: getattr(tokenizer, f"{kind}_token_id") for kind in ("pad", "unk", "eos")}
        return cls(architecture.to_dict(), tokenizer.backend_tokenizer.to_str(), special_ids)

    @cached_property
    def splitter(self) -> Any:
        """The tokenizer. It neither pads nor truncates, and no text can spell one of its special tokens."""
        splitter = import_extra("tokenizers", "pretrained").Tokenizer.from_str(self.tokenizer)
        splitter.no_padding()
        splitter.no_truncation()
        splitter.encode_special_tokens = True
        return splitter

    def blank(self, auto_class: str, **overrides: Any) -> Any:
        """The network with random weights, as the transformers class of this name builds it."""
        # A saved model must not name code to fetch, as `auto_map` and the choices of kernel can.
        plain = {name: value for name, value in self.architecture.items() if not _NAMES_CODE.search(name)}
        architecture = transformers().AutoConfig.for_model(**plain | overrides)
        auto = getattr(transformers(), auto_class)
        return auto.from_config(architecture, dtype=torch.float32, trust_remote_code=False)


def fetch_network(name: str, auto_class: str) -> Any:
    """The network with its pretrained weights, in fp32."""
    return fetch(name, auto_class, dtype=torch.float32)


def fetch(name: str, auto_class: str, **options: Any) -> Any:
    """What the transformers class of this name loads from a model on the hub or in a folder. Its code is never run."""
    load = getattr(transformers(), auto_class).from_pretrained
    try:
        return load(os.path.expanduser(name), trust_remote_code=False, **options)  # noqa: PTH111
    except Exception as error:  # Each library that reads a part of the model has errors of its own.
        raise ModelError(f"cannot load the pretrained model {name!r}: {error}") from error


def fetch_tokenizer(name: str) -> Any:
    tokenizer = fetch(name, "AutoTokenizer")
    # Where the files are missing, transformers makes an empty one.
    if len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise ModelError(f"the pretrained model {name!r} lacks its tokenizer's files")
    return tokenizer
