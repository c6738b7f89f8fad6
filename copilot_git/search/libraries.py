"""Import numpy and Whoosh without their side effects. The package takes both from here."""

import os
import warnings

# Starting OpenBLAS's thread pool costs a short process more than the threads can save.
_THREADS = "OPENBLAS_NUM_THREADS"
_chosen_by_user = _THREADS in os.environ
os.environ.setdefault(_THREADS, "1")
try:
    import numpy as np
finally:
    if not _chosen_by_user:
        del os.environ[_THREADS]

# Without bytecode, Whoosh prints SyntaxWarnings on Python 3.12 and later.
with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    from whoosh.codec.whoosh3 import W3Codec, W3Segment
    from whoosh.filedb.filestore import RamStorage
    from whoosh.formats import Existence
    from whoosh.scoring import bm25

Array = np.ndarray

__all__ = ["Array", "Existence", "RamStorage", "W3Codec", "W3Segment", "bm25", "np"]
