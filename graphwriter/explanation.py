"""What a model attended to and copied, step by step."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import torch

from graphwriter.codec.batch import collate
from graphwriter.codec.mentions import is_entity
from graphwriter.codec.tokens import GLUE, Mention
from graphwriter.codec.vocabulary import END
from graphwriter.data.example import Example
from graphwriter.errors import ConfigError
from graphwriter.search.decoding import decode
from graphwriter.search.settings import Search
from graphwriter.text_model import TextModel, teacher_force

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Explanation:
    """Attributes:
    attention: [len(attended), tokens] averaged over heads. A graph encoder's rows are its entities;
        the rest of each column's weight is on relation nodes and the root.
    copy_probability: [tokens]; zero for a model that does not copy.
    copy_distribution: [len(copyable), tokens] given that the model copies.
    """

    text: str
    tokens: list[str]
    attended: list[str]
    attention: np.ndarray
    copy_probability: np.ndarray
    copyable: list[str]
    copy_distribution: np.ndarray

    def plot(self, kind: str = "attention") -> "Figure":
        """`kind` is "attention" or "copy"."""
        from graphwriter.plots import plot_explanation

        return plot_explanation(self, kind)


@torch.inference_mode()
def explain(model: TextModel, example: Example, search: Search) -> Explanation:
    codec = model.codec
    source = codec.source(example)
    ids = [index for index in decode(model, [source], search)[0][0].ids if index != END]
    prediction = teacher_force(model, collate(codec, [source], [np.array(ids)]).to(model.device))
    if prediction.attention is None:
        kind = "a pretrained model" if model.config.pretrained else f"the {model.config.encoder} encoder"
        raise ConfigError(f"{kind} has no attention to explain")
    attended = (
        [token.strip(GLUE) for token in source.preprocessed.linearisation[0]]
        if codec.reads_sequence
        else example.entities
    )
    # The forms of one entity share a row.
    referents = [
        (slot.referent if is_entity(slot) else f"({slot.referent})") if isinstance(slot, Mention) else slot.strip(GLUE)
        for slot in source.slots
    ]
    copyable = list(dict.fromkeys(referents))
    gate, distribution = np.zeros(len(ids)), np.zeros((len(copyable), len(ids)))
    if prediction.copy_log_prob is not None and prediction.slot_probs is not None:
        gate = prediction.copy_log_prob[0].exp().cpu().numpy()
        by_slot = prediction.slot_probs[0, :, : len(referents)].T.cpu().numpy()
        np.add.at(distribution, [copyable.index(referent) for referent in referents], by_slot)
    return Explanation(
        text=codec.text(source, ids),
        tokens=[token.text if isinstance(token, Mention) else token.strip(GLUE) for token in codec.tokens(source, ids)],
        attended=list(attended),
        attention=prediction.attention[0].mean(1).T[: len(attended)].float().cpu().numpy(),
        copy_probability=gate,
        copyable=copyable,
        copy_distribution=distribution,
    )
