"""The roles that a row can have at all. No weight overrides these: a lost record is a wrong sum."""

from collections.abc import Sequence
from typing import Literal, get_args

Role = Literal["title", "header", "group", "note", "record"]
"""Totals count as records until `find_totals` has seen them."""
ROLES: tuple[Role, ...] = get_args(Role)

_FIGURES_THAT_NAME = {"periods", "one_year", "counts", "above_series", "marked"}
_STARTS_A_TABLE = {"emphasised", "marked", "under_a_total", "changes_columns", "repeats_a_name", "periods"}


def possible_roles(features: set[str]) -> Sequence[Role]:
    """The first rule that applies decides. `features` defines the names."""
    if "rule" in features or {"unlabelled_words", "no_figures_above"} <= features:
        return ("title", "header") if "lone_over_figures" in features else _all_but("record")
    if "numbered_note" in features:
        return ("note",)
    if (
        features & {"label_runs_on", "continues_a_column"}
        or {"label_and_marks", "figures_follow"} <= features
    ):
        return ("record",)
    if features.isdisjoint(_FIGURES_THAT_NAME):
        if "opens_a_run" in features or "many_figures" in features:
            return ("record",)
        if "under_stated_header" in features and features.isdisjoint(("no_label", "units")):
            return "group", "record"
        if "no_words" in features and "first" not in features:
            return _all_but("header", "group")
        if "between_records" in features and "names_a_figure" not in features:
            return _all_but("header")
    # Between records, words such as "to be quoted" are far more often a record than a new table's header.
    if "between_records" in features and features.isdisjoint(_STARTS_A_TABLE):
        could_be_names = features & {"gap_above", "names_several_figures"} and "unlike_names" not in features
        return ROLES if could_be_names else ("group", "record")
    if "in_plain_list" in features and features.isdisjoint(("opens_as_note", "colon_at_end", "sentence")):
        return _all_but("title", "note")
    return ROLES


def _all_but(*roles: Role) -> list[Role]:
    return [role for role in ROLES if role not in roles]
