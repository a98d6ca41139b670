"""Decoders by name. Register a subclass of `Decoder`."""

from graphwriter.decoders import lstm, transformer
from graphwriter.decoders.base import DECODERS, Decoded, Decoder

register = DECODERS.register

__all__ = ["DECODERS", "Decoded", "Decoder", "lstm", "register", "transformer"]
