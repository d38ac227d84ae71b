"""Decides whether the model's answer stands or goes back, and keeps the last one in case no better comes."""

from typing import NamedTuple

from file_search.explorer.answers import Computation, Evidence, StepKind
from file_search.explorer.caller import Caller
from file_search.explorer.drafts import Draft
from file_search.explorer.evidence import check, compute
from file_search.explorer.trail import Trail
from file_search.tools.replies import Reference

_MAX_OBJECTIONS: dict[StepKind, int] = {"rejected": 2, "backtrack": 1}
_MAX_REFERENCES_NAMED = 3
_NOT_CHECKED = "It was not checked in time."


class Objection(NamedTuple):
    kind: StepKind
    reasons: list[str]
    advice: str


class Review:
    def __init__(self, run: Caller, trail: Trail, *, has_cuts: bool) -> None:
        """`has_cuts` says that some files are cut, and that the model may read past that."""
        self._run, self._trail, self._has_cuts = run, trail, has_cuts
        self._objections_left = dict(_MAX_OBJECTIONS)
        self.draft: Draft | None = None
        self.evidence: list[Evidence] = []
        self.computations: list[Computation] = []

    @property
    def is_supported(self) -> bool:
        return any(one.verified for one in self.evidence) or any(not one.problem for one in self.computations)

    @property
    def doubt_on_absence(self) -> str | None:
        """Why the model cannot yet say that the files do not hold the answer."""
        if not self._trail.searched:
            return "The answer was declared absent without searching all the files."
        if self._has_cuts and not self._trail.searched_whole:
            return "The answer was declared absent, but some files were searched only up to their cut."
        return None

    async def submit(self, draft: Draft) -> Objection | None:
        """Check `draft`. Objections run out, so that a stubborn model's answer is shown for what it is."""
        self.draft = draft
        self.evidence = [
            Evidence(**dict(one), verified=False, problem=_NOT_CHECKED) for one in draft.evidence
        ]
        self.computations = [Computation(**dict(one), problem=_NOT_CHECKED) for one in draft.computations]
        references = []
        for position, citation in enumerate(draft.evidence):
            self.evidence[position], on_its_lines = await check(self._run, citation)
            references += [(self.evidence[position].file, one) for one in on_its_lines]
        for position, query in enumerate(draft.computations):
            self.computations[position] = await compute(self._run, query)
        for objection in (self._unfounded(draft), self._unfollowed(references)):
            if objection and self._objections_left[objection.kind]:
                self._objections_left[objection.kind] -= 1
                return objection
        return None

    def _unfounded(self, draft: Draft) -> Objection | None:
        if false := [one for one in self.evidence if not one.verified]:
            reasons = [f'{one.file}:{one.line_number} "{one.quote[:80]}": {one.problem}' for one in false]
            advice = "Read those lines and answer again, with each quote copied exactly or its claim dropped."
        elif reasons := [f"{one.sql[:80]}: {one.problem}" for one in self.computations if one.problem]:
            advice = "Answer again, with SQL that query_tables has run."
        elif draft.found and not self.is_supported:
            reasons = ["The answer cites nothing."]
            advice = "Answer again with evidence from the files, or with found false if there is none."
        elif not draft.found and (doubt := self.doubt_on_absence):
            reasons, advice = (
                [doubt],
                f"Search with no file or filters{', and whole_files true' if self._has_cuts else ''}.",
            )
        else:
            return None
        return Objection("rejected", reasons, advice)

    def _unfollowed(self, references: list[tuple[str, Reference]]) -> Objection | None:
        """A cited line may be "subject to" a file that the model never opened."""
        opened = self._trail.read | {one.file for one in self.evidence if one.verified}
        reasons: dict[str, str] = {}
        for source, one in references:
            if one.file and one.file not in opened and len(reasons) < _MAX_REFERENCES_NAMED:
                refers = f'{source}:{one.from_line} refers to "{one.text}" ({one.file}:{one.line_number})'
                reasons.setdefault(one.file, f"{refers}, which was not read.")
        advice = "Read what could change your answer, then answer again."
        return Objection("backtrack", list(reasons.values()), advice) if reasons else None
