"""Encoders by name. Register a DGL layer's factory, or a subclass of `Encoder`."""

# Importing an encoder registers it.
from graphwriter.encoders import flat  # noqa: F401
from graphwriter.encoders.base import ENCODERS, Encoder, Encoding
from graphwriter.encoders.graph import GraphEncoder, encoder_class

register = ENCODERS.register

__all__ = ["ENCODERS", "Encoder", "Encoding", "GraphEncoder", "encoder_class", "register"]
