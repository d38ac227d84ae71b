"""Runs one system on one asked set, and scores it."""

import json
import statistics
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.asked.sets import ASKINGS, AskedSet, Asking, Question
from benchmarks.results import Figures
from benchmarks.systems import OURS, TOP_K
from file_search import FileSearch


class Outcome(NamedTuple):
    question: Question
    asking: Asking
    is_answered: bool
    reply: str = ""
    seconds: float = 0


def outcomes(
    system: str, asked: AskedSet, askings: Sequence[Asking] = ASKINGS, *, timed: bool = True
) -> Iterator[Outcome]:
    for files, questions in asked.by_files(asked.published).items():
        if system == OURS:
            yield from _ask_ours(files, questions, askings, timed)
        else:
            from benchmarks.asked.peers import answered_by_peer

            found = answered_by_peer(files, asked.language, questions, with_embeddings=system == "hybrid")
            yield from (Outcome(*one) for one in found if one[1] in askings)


def score(found: Sequence[Outcome]) -> Figures:
    """By asking: hit@5 in %, on all the questions and on those held out, and for ours the median reply."""
    figures = {}
    for asking in dict.fromkeys(one.asking for one in found):
        own = [one for one in found if one.asking == asking]
        held_out = [one.is_answered for one in own if one.question.is_held_out]
        figures[asking] = {
            "cases": len(own),
            "hit_at_5": round(100 * statistics.mean(one.is_answered for one in own), 2),
            "held_out_cases": len(held_out),
            "held_out": round(100 * statistics.mean(held_out or [0]), 2),
            "reply_characters": round(statistics.median(len(one.reply) for one in own)),
            "seconds": round(statistics.median(one.seconds for one in own), 6),
        }
    return figures


def _ask_ours(
    files: Sequence[Path], questions: Sequence[Question], askings: Sequence[Asking], timed: bool
) -> Iterator[Outcome]:
    with FileSearch(files=list(files), whole_files=True).run() as run:
        for question in questions:
            for asking in askings:
                query, *alternatives = question.wordings(asking)
                arguments = {"query": query, "top_k": TOP_K, "mode": "both", "alternatives": alternatives}
                if timed:  # A first call reads the files, or outlines those of its hits.
                    run.call("file_search", arguments)
                started = time.process_time()
                reply = run.call("file_search", arguments)
                seconds = time.process_time() - started
                places = {
                    (hit["file"], hit.get("page", hit["line_number"])) for hit in json.loads(reply)["matches"]
                }
                yield Outcome(question, asking, bool(places & question.shown_from), reply, seconds)
