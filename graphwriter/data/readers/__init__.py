"""Examples from files, folders, standard input and corpora by name."""

# Importing a reader registers its format.
from graphwriter.data.readers import agenda, dart, excel, graphml, native, rdf, rel2text, semeval, ske, tables, webnlg  # noqa: F401
from graphwriter.data.readers.base import InputFile, file_format, formats
from graphwriter.data.readers.reading import read, stream

__all__ = ["InputFile", "file_format", "formats", "read", "stream"]
