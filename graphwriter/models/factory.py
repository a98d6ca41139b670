"""The codec and the model that a configuration asks for."""

from graphwriter.codec.codec import Codec
from graphwriter.codec.subwords import SubwordCodec
from graphwriter.config import Config
from graphwriter.encoders import ENCODERS, encoder_class
from graphwriter.hub import Backbone
from graphwriter.models.copy_model import GraphWriter
from graphwriter.models.pretrained import PretrainedWriter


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
