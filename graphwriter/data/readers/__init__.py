"""Examples from files, folders, standard input and corpora by name."""

# Importing a reader registers its format.
from graphwriter.data.readers import agenda, dart, native, rdf, semeval, ske, tables, webnlg  # noqa: F401
from graphwriter.data.readers.formats import file_format, formats
from graphwriter.data.readers.reading import read, stream
from graphwriter.data.readers.source import Source

__all__ = ["Source", "file_format", "formats", "read", "stream"]
