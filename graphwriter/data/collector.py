"""Keep Python's cycle collector out of work that only builds objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Each full collection walks all that was built so far and all of torch, and would take a third of the time."""
    was_enabled = gc.isenabled()
    # A thread that finds it paused leaves it alone, as the thread that paused it may have just resumed it.
    if was_enabled:
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
