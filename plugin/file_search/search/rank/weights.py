"""Every number that the ranking depends on: one set, for all files and languages.

`python -m benchmarks.fit` fits `SIGNALS`, on half of the asked questions and on the other sets. The rest
were chosen one at a time on the same questions, and most are flat near their value. Those marked "by
judgement" concern what those sets lack, and are checked on the model-labelled ones.
"""

# What each signal of `signals.py` weighs.
SIGNALS = {
    "in_passage": 0.26,
    "in_sentence": 0.26,
    "in_previous_sentence": 0.19,
    "often_in_line": 0.09,
    "in_paragraph": 0.23,
    "often_in_paragraph": 0.1,
    "often_in_window": 0.21,
    "often_in_vicinity": 0.4,
    "in_opening": 0.12,
    "in_heading": 0.1,
    "in_header": 0.6,
    "in_title": 0.3,
    "left_to_title": 0.46,
    "often_in_file": 0.47,
    "left_to_file": 0.33,
    "opens_sentence": 0.1,
    "is_row": 0.3,
    "is_heading": 0.08,
    "is_title": -0.5,
    "all_in_line": 0.2,
    "all_in_sentence": 0.3,
    "in_order": 0.2,
    "bound_in_order": 0.7,
    "names_row": 0.6,
    "is_brief": 0.32,
    "opens_section": 0.26,
    "has_year": 0.16,
    "has_number": 0.13,
    "is_contents_entry": -0.6,
}
BY_JUDGEMENT = (
    "in_heading",
    "in_header",
    "is_row",
    "is_title",
    "all_in_line",
    "all_in_sentence",
    "in_order",
    "bound_in_order",
    "names_row",
    "is_contents_entry",
)
"""The signals that the fit leaves as they are: questions in prose hardly exercise them."""
OUTSIDE_POOL = 1.0
"""What a passage that is not scored in full earns for holding the whole query."""

# How the scores of several wordings become one.
FUSION_POWER = 3
QUERY_WEIGHT = 1.5
"""In that mean, where each alternative weighs 1."""
KEYWORD_MATCH = 0.2
"""Added where a line holds a wording literally."""

# What a line of prose keeps of its score, for each better line in the same place.
SAME_SECTION = 0.84
"""Or page."""
SAME_SHORT_FILE = 0.98
"""Instead, in a file that has neither sections nor pages."""
SAME_FILE = 0.975
SAME_SENTENCE = 0.8
SAME_ROW = 0.9
"""A row or a header that a document prints again."""
NEXT_LINE = 0.95
"""These three count once."""
LEAST_KEPT = 0.5

# What a variant of a word earns, where the word itself earns 1.
PLURAL = 0.8
INFLECTION = 0.8
IRREGULAR = 0.7
NEAR = 0.8
"""Times the share of the two words that their common beginning makes up."""
MIN_NEAR_SHARE = 0.5
MIN_NEAR_SHARE_OF_FOUR_LETTERS = 0.75
CLIPPED = 0.35
"""`mathematics` for `math`. By judgement."""
COMPOUND = 0.5
"""By judgement."""
UNSIGNED = 0.6
"""`29` for `$29`, `C` for `C++`, or a part of a date that is nowhere. By judgement."""
SLIP = 0.3
"""One edit from a word that the files also hold as it was typed."""
GUESS = 0.9
GUESS_BESIDE_INFLECTION = 0.7
"""By judgement."""
GUESS_DECAY = 0.85
"""For each unit of a guess's cost beyond the first."""
RUNNER_UP_DECAY = 0.5
"""For each unit by which a guess costs more than the best."""

# What a guess at a misspelt word costs, where an edit costs 1.
FIRST_LETTER_COST = 0.7
CONSONANT_COST = 0.4
FREQUENCY_DISCOUNT = 0.04
BUDGET_PER_LETTER = 0.38

# A term's weight in the query.
RARITY_POWER = 1.4
BURST = 0.6
"""Added for a word whose occurrences follow each other closely."""
LONG_WORD = 0.6
"""Added for a word of ten letters or more, and less for a shorter one: short words are the vague ones."""
CORRECTED = 0.75
AFTER_QUESTION = 0.6
"""For what follows the first question mark, which tends to say how to answer."""
OPENING = 0.7
"""Taken from the first words of a long query, which tend to frame the question rather than ask it."""
LIGHT_WORD = 0.25
CHARACTER = 0.5
"""A single Han character, beside the pairs that it is in. By judgement."""
