"""A setting of the garbage collector for processes that are wholly ours."""

import atexit
import gc

OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_less_often() -> None:
    """Raise Python's threshold of 700 objects, at which imports and syntax trees set off many collections."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # The last collection, as Python exits, takes a tenth of a short command's time.
    atexit.register(gc.freeze)
