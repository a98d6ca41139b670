import itertools
import os
from pathlib import Path

import pytest
import torch

import graphwriter as gw
from graphwriter.codec.vocabulary import END
from graphwriter.text_model import Prediction, shift_right

SAMPLE = Path(__file__).parent.parent / "datasets" / "sample"
TINY = {"dim": 16, "heads": 2, "encoder_layers": 2, "decoder_layers": 2, "min_count": 1, "precision": "fp32"}
# The models are too small to gain from threads, which stall one another on a busy machine.
torch.set_num_threads(1)


@pytest.fixture(scope="session")
def sample():
    return SAMPLE


@pytest.fixture(scope="session")
def examples():
    return gw.read(SAMPLE / "train.jsonl")


@pytest.fixture(scope="session")
def few(examples):
    """Graphs of one to four triples."""
    return examples[:: len(examples) // 8][:8]


@pytest.fixture(scope="session")
def tiny():
    """Settings for a model that builds and trains at once."""
    return TINY | {"embedding_dim": 0}


@pytest.fixture(scope="session")
def trained_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "run"
    gw.train(SAMPLE / "train.jsonl", out=folder, dim=48, epochs=8, learning_rate=8e-3, device="cpu")
    return folder


@pytest.fixture(scope="session")
def trained(trained_folder):
    return gw.load(trained_folder, device="cpu")


@pytest.fixture(scope="session")
def bundled():
    return gw.load(device="cpu")


@pytest.fixture(scope="session")
def corpora():
    if "GRAPHWRITER_DATA" not in os.environ:
        pytest.skip("set GRAPHWRITER_DATA to test on the real corpora")
    return Path(os.environ["GRAPHWRITER_DATA"])


class Table(torch.nn.Module):
    """A `TextModel` with free logits for every prefix, over END and two words. It has one graph."""

    WORDS = (END + 1, END + 2)
    replayable = False

    def __init__(self, steps, seed):
        super().__init__()
        self.steps = steps
        self.logits = torch.nn.Parameter(torch.randn(3**steps, 3, generator=torch.Generator().manual_seed(seed)))

    def start(self, batch):
        return torch.zeros(len(batch), dtype=torch.long)

    def advance(self, state, ids):
        outputs = []
        for column in ids.T:
            state = torch.where(column > END, 3 * state + column - END, state).clamp(max=len(self.logits) - 1)
            outputs.append(torch.nn.functional.pad(self.logits[state].log_softmax(-1), (END, 0), value=-1e9))
        return Prediction(torch.stack(outputs, 1)), state

    def select(self, state, rows, graphs=None):
        return state[rows]

    def texts(self):
        """Every text that ends or is cut off within `steps`, padded."""
        ended = [[*words, END] for size in range(self.steps) for words in itertools.product(self.WORDS, repeat=size)]
        texts = ended + [list(words) for words in itertools.product(self.WORDS, repeat=self.steps)]
        return torch.tensor([text + [0] * (self.steps - len(text)) for text in texts])

    def along(self, texts):
        return self.advance(torch.zeros(len(texts), dtype=torch.long), shift_right(texts))[0].log_probs


class Rows:
    """All that search needs of a batch."""

    def __init__(self, size):
        self.roots = torch.zeros(size, dtype=torch.long)

    def __len__(self):
        return len(self.roots)


@pytest.fixture(scope="session")
def table():
    return Table


@pytest.fixture(scope="session")
def rows():
    return Rows


@pytest.fixture(scope="session")
def backbones(tmp_path_factory, examples):
    """Folders of tiny random models by family, with tokenizers trained on the sample."""
    transformers = pytest.importorskip("transformers")
    import tokenizers

    texts = [text for example in examples for text in (*example.references, *example.entities)] + ["; ( ) '"]
    unigram = tokenizers.SentencePieceUnigramTokenizer()
    special = ["<pad>", "</s>", "<unk>", "<extra_id_0>", "<extra_id_1>"]
    unigram.train_from_iterator(texts, 400, False, special, unk_token="<unk>")
    bytewise = tokenizers.ByteLevelBPETokenizer()
    bytewise.train_from_iterator(texts, 500, show_progress=False, special_tokens=["<s>", "<pad>", "</s>", "<unk>"])
    t5 = {"d_model": 32, "d_kv": 8, "d_ff": 48, "num_layers": 2, "num_heads": 2, "decoder_start_token_id": 0}
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 48}
    bart = {f"{stack}_{name}": size for stack in ("encoder", "decoder") for name, size in sizes.items()}
    bert = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    families = {
        "t5": (unigram, transformers.T5ForConditionalGeneration, t5),
        "bart": (bytewise, transformers.BartForConditionalGeneration, bart | {"d_model": 32, "scale_embedding": True}),
        "bert": (bytewise, transformers.BertModel, bert),
    }
    folders = {}
    for name, (tokenizer, network, settings) in families.items():
        folders[name] = folder = tmp_path_factory.mktemp(name)
        wrapped = tokenizers.Tokenizer.from_str(tokenizer.to_str())
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=wrapped, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
        ).save_pretrained(folder)
        torch.manual_seed(0)
        network(network.config_class(vocab_size=tokenizer.get_vocab_size(), **settings)).save_pretrained(folder)
    return folders
