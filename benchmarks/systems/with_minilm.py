"""all-MiniLM-L6-v2 on ONNX Runtime: mean-pooled embeddings of each line, ranked by cosine.

A line too long to quote is embedded as overlapping windows, and its best window is its snippet.
"""

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from benchmarks.systems import MAX_SNIPPET_CHARACTERS, TOP_K, Hit
from benchmarks.systems.lines import Lines

MODEL = "Xenova/all-MiniLM-L6-v2"
MAX_TOKENS = 256


@cache
def _model() -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
    # The hub reads this when it is imported.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return (
        Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile(),
        onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options),
    )


@cache
def _embed(text: str) -> NDArray[np.float32]:
    tokenizer, session = _model()
    ids = np.array([tokenizer.encode(text, padding=None, truncation=Truncation(max_length=MAX_TOKENS)).ids])
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    vector: NDArray[np.float32] = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


def _windows(text: str) -> Iterator[str]:
    last = max(len(text) - MAX_SNIPPET_CHARACTERS, 0)
    for start in (*range(0, last, MAX_SNIPPET_CHARACTERS // 2), last):
        yield text[start : start + MAX_SNIPPET_CHARACTERS]


class Searcher:
    def __init__(self, files: Sequence[Path], language: str) -> None:
        lines = Lines(files)
        self._hits = [
            hit._replace(snippet=window)
            for hit in lines.hits(range(len(lines.texts)))
            for window in _windows(hit.snippet)
        ]
        self._vectors = np.stack([_embed(hit.snippet) for hit in self._hits])

    def search(self, query: str) -> list[Hit]:
        best: dict[tuple[str, int], Hit] = {}
        for row in np.argsort(-(self._vectors @ _embed(query)), kind="stable"):
            hit = self._hits[row]
            best.setdefault((hit.file, hit.line_number), hit)
            if len(best) == TOP_K:
                break
        return list(best.values())
