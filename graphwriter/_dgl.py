"""DGL, for the modules that need it, or an error that says how to install it."""

from graphwriter.errors import GraphWriterError

try:
    import dgl as dgl
except ModuleNotFoundError as error:
    if error.name != "dgl":
        raise
    raise GraphWriterError("this needs DGL: run `graphwriter install-dgl`") from error
