"""Pretrained networks, through transformers: fetched once for training, and rebuilt from a saved model offline."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

import torch

from graphwriter.errors import ModelError, import_extra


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
        architecture = _from_pretrained(transformers().AutoConfig.from_pretrained, name)
        tokenizer = _from_pretrained(transformers().AutoTokenizer.from_pretrained, name)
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
        architecture = transformers().AutoConfig.for_model(**{**self.architecture, **overrides})
        return getattr(transformers(), auto_class).from_config(architecture, dtype=torch.float32)


def fetch_network(name: str, auto_class: str) -> Any:
    """The network with its pretrained weights, in fp32."""
    return _from_pretrained(getattr(transformers(), auto_class).from_pretrained, name, dtype=torch.float32)


def _from_pretrained(load: Callable[..., Any], name: str, **options: Any) -> Any:
    try:
        return load(name, trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise ModelError(f"cannot load the pretrained model {name!r}: {str(error).splitlines()[0]}") from error
