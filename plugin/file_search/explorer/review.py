"""Decides whether the model's answer stands or goes back, and keeps the last one in case no better comes."""

from dataclasses import dataclass

from file_search.explorer.answers import Computation, Evidence, StepKind
from file_search.explorer.callers import Caller
from file_search.explorer.citations import Checked, check, unverified
from file_search.explorer.computations import compute, failed
from file_search.explorer.drafts import Draft
from file_search.explorer.trail import Trail

_MAX_REJECTIONS = 2
_MAX_LEADS = 3
_NOT_CHECKED = "It was not checked in time."
UNSEARCHED_ENDS = "The answer was declared absent, but some files were searched only up to their cut."


@dataclass(frozen=True)
class Objection:
    kind: StepKind
    reasons: list[str]
    advice: str


class Review:
    def __init__(self, run: Caller, trail: Trail, *, has_cuts: bool) -> None:
        """`has_cuts` says that some files are cut, and that the model may read past that."""
        self._has_cuts = has_cuts
        self._run = run
        self._trail = trail
        self.draft: Draft | None = None
        self.evidence: list[Evidence] = []
        self.computations: list[Computation] = []
        self._rejections = 0
        self._sent_back_for_references = False

    @property
    def is_supported(self) -> bool:
        return any(one.verified for one in self.evidence) or any(not one.problem for one in self.computations)

    @property
    def stops_at_cuts(self) -> bool:
        return self._has_cuts and not self._trail.searched_whole

    async def submit(self, draft: Draft) -> Objection | None:
        """Check `draft`. Objections run out, so that a stubborn model's answer is shown for what it is."""
        self.draft = draft
        self.evidence = [unverified(one, _NOT_CHECKED) for one in draft.evidence]
        self.computations = [failed(one, _NOT_CHECKED) for one in draft.computations]
        checked = []
        for position, citation in enumerate(draft.evidence):
            checked.append(await check(self._run, citation))
            self.evidence[position] = checked[-1].evidence
        for position, query in enumerate(draft.computations):
            self.computations[position] = await compute(self._run, query)
        if self._rejections < _MAX_REJECTIONS and (objection := self._unfounded(draft)):
            self._rejections += 1
            return objection
        if not self._sent_back_for_references and (objection := self._unfollowed(checked)):
            self._sent_back_for_references = True
            return objection
        return None

    def _unfounded(self, draft: Draft) -> Objection | None:
        if false := [one for one in self.evidence if not one.verified]:
            return Objection(
                "rejected",
                [f'{one.file}:{one.line_number} "{one.quote[:80]}": {one.problem}' for one in false],
                "Read those lines, then answer again, with each quote copied exactly or its claim withdrawn.",
            )
        if problems := [f"{one.sql[:80]}: {one.problem}" for one in self.computations if one.problem]:
            return Objection("rejected", problems, "Answer again, with SQL that query_tables has run.")
        if draft.found and not self.is_supported:
            advice = "Answer again with evidence from the files, or with found false if there is none."
            return Objection("rejected", ["The answer cites nothing."], advice)
        if not (self.is_supported or self._trail.searched):
            advice = "Search or read the files before you conclude."
            return Objection("rejected", ["The answer was declared absent without a search."], advice)
        if not draft.found and self.stops_at_cuts:
            return Objection("rejected", [UNSEARCHED_ENDS], "Search again with whole_files true.")
        return None

    def _unfollowed(self, checked: list[Checked]) -> Objection | None:
        """A cited line may be "subject to" a file that the model never opened."""
        opened = self._trail.read | {one.file for one in self.evidence if one.verified}
        leads: dict[str, str] = {}
        for one in checked:
            for reference in one.references:
                if reference.file and reference.file not in opened:
                    leads.setdefault(
                        reference.file,
                        f'{one.evidence.file}:{reference.from_line} refers to "{reference.text}" '
                        f"({reference.file}:{reference.line_number}), which was not read.",
                    )
        if not leads:
            return None
        advice = "Read what could change your answer, then answer again."
        return Objection("backtrack", list(leads.values())[:_MAX_LEADS], advice)
