"""SemEval-2010 Task 8: a sentence with two tagged nominals, and the relation between them."""

import re
from collections.abc import Iterator

from graphwriter.data.example import Example
from graphwriter.data.readers.base import InputFile, file_format
from graphwriter.data.validation import make_example
from graphwriter.errors import DataError

_SENTENCE = re.compile(r'(\d+)\s+"(.*)"\s*')
_LABEL = re.compile(r"([\w-]+)(?:\((e1,e2|e2,e1)\))?")


@file_format("semeval", ".txt", signature=r'\d+\s+".*<e1>')
def read_semeval(source: InputFile) -> Iterator[Example]:
    lines = (pair for pair in source.filled_lines() if not pair[1].startswith("Comment"))
    for origin, line in lines:
        sentence = _SENTENCE.fullmatch(line)
        names = [line.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0] for tag in ("e1", "e2")]
        if not sentence or not all(names):
            raise DataError(f"{origin}: expected a number and a quoted sentence with <e1> and <e2> tags")
        label = _LABEL.fullmatch(next(lines, ("", ""))[1].replace(" ", ""))
        if not label:
            raise DataError(f"{origin}: the next line must be a relation, such as Cause-Effect(e2,e1) or Other")
        subject, object_ = reversed(names) if label[2] == "e2,e1" else names
        # A few tags stand where the space between two words should be: `doves<e2>moles</e2>`.
        text = re.sub(r"</?e[12]>", "", re.sub(r"(?<=\w)<e[12]>(?=\w)", " ", sentence[2]))
        triple = (subject, label[1], object_)
        yield make_example(origin, [triple], references=[text], id=sentence[1], benchmark="semeval2010")
