"""Vectors from a small multilingual encoder. They take minutes to compute, and so are kept on disk."""

import hashlib
import os
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.common import CACHE

MODEL = "ibm-granite/granite-embedding-107m-multilingual"


def embed(texts: Sequence[str]) -> NDArray[np.float32]:
    """A unit vector for each text."""
    kept = CACHE / "vectors" / f"{hashlib.sha256(repr([MODEL, *texts]).encode()).hexdigest()[:24]}.npy"
    if not kept.exists():
        kept.parent.mkdir(parents=True, exist_ok=True)
        np.save(kept, _encoder().encode(list(texts), normalize_embeddings=True).astype(np.float32))
    vectors: NDArray[np.float32] = np.load(kept)
    return vectors


@cache
def _encoder() -> Any:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Imported by name: it brings PyTorch, which nothing else here needs installed.
    library = import_module("sentence_transformers")
    return library.SentenceTransformer(MODEL, device="cpu", model_kwargs={"dtype": "float32"})
