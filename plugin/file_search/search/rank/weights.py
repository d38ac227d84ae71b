"""Every number that the ranking depends on: one set, for all files and languages.

`python -m benchmarks.fit` fits the signals' weights, on half of the asked questions and on the other sets.
The rest were chosen one at a time, and most are flat near their value. Those marked "by judgement" concern
what those sets lack, and are checked on the model-labelled ones.
"""

# What each function of `signals.py` weighs: those that are asked of each term, then of the whole query.
TERM_SIGNALS = {
    "in_passage": 0.34,
    "in_sentence": 0.19,
    "in_previous_sentence": 0.18,
    "in_paragraph": 0.32,
    "often_in_paragraph": 0.14,
    "often_in_window": 0.26,
    "often_in_vicinity": 0.42,
    "in_opening": 0.11,
    "in_heading": 0.1,
    "in_header": 0.6,
    "in_title": 0.35,
    "left_to_title": 0.47,
    "often_in_file": 0.54,
    "opens_sentence": 0.13,
    "is_row": 0.3,
    "is_title": -0.9,
}
QUERY_SIGNALS = {
    "all_in_line": 0.35,
    "all_in_sentence": 0.3,
    "in_order": 0.25,
    "bound_in_order": 0.7,
    "names_row": 0.8,
    "is_brief": 0.41,
    "opens_section": 0.39,
    "has_year": 0.13,
    "has_number": 0.11,
    "is_contents_entry": -0.6,
}

# How the scores of several wordings become one.
FUSION_POWER = 2
QUERY_WEIGHT = 1.3
"""In that mean, where each alternative weighs 1."""
KEYWORD_MATCH = 0.2
"""Added where a line holds a wording literally."""
ROW_THAT_QUERY_NAMES = 0.4
"""Added to the fused score, since the alternatives give such a row nothing. By judgement."""

# What a line of prose keeps of its score, for each better line in the same place.
SAME_SECTION = 0.65
"""Or page."""
SAME_FILE = 0.985
SAME_SENTENCE = 0.85
SAME_TEXT = 0.92
"""A row or a header that is printed again, or a sentence that another file has too."""
NEXT_LINE = 0.94
"""These three count once."""
LEAST_KEPT = 0.4

# What a variant of a word earns, where the word itself earns 1.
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
LIGHT_WORD = 0.25
CHARACTER = 0.5
"""A single Han character, beside the pairs that it is in. By judgement."""
