"""The codec and the model that a configuration asks for."""

import torch

from graphwriter.codec.codec import Codec
from graphwriter.codec.subwords import SubwordCodec
from graphwriter.config import NO_ENCODER, Config
from graphwriter.encoders import ENCODERS, encoder_class
from graphwriter.hub import Backbone
from graphwriter.models.copy_model import GraphWriter, check_encoder
from graphwriter.models.pretrained import PretrainedWriter, graph_encoder


def check_config(config: Config) -> None:
    """Refuse an encoder that the model would refuse. It needs no data, and fetches nothing."""
    if not config.pretrained:
        check_encoder(config)
    elif config.encoder != NO_ENCODER:
        with torch.random.fork_rng(devices=[]):
            graph_encoder(config)


def new_codec(config: Config, backbone: Backbone | None = None) -> Codec:
    """A codec with empty vocabularies. A backbone that the settings name is fetched, unless it is given."""
    if name := config.pretrained or config.label_embeddings:
        backbone = backbone or Backbone.fetch(name)
    if config.pretrained:
        return SubwordCodec(config, backbone=backbone)
    return Codec(config, reads_sequence=encoder_class(ENCODERS[config.encoder]).reads_sequence, backbone=backbone)


def blank_model(codec: Codec) -> GraphWriter | PretrainedWriter:
    """All its weights are random. Its `load_pretrained` fetches those that are pretrained."""
    return PretrainedWriter(codec) if isinstance(codec, SubwordCodec) else GraphWriter(codec)
