"""Every number that the ranking depends on: one set, for all files and languages.

They were fitted together on the public question sets of `benchmarks.ranking`, for the answer's line being in
the top five, and then rounded. Most are flat near their value. Those marked "by judgement" concern what those
sets lack, and are checked on the model-labelled ones.
"""

# What a form of a word earns, where the word itself earns 1.
INFLECTION = 0.8
IRREGULAR = 0.7
NEAR = 0.8
"""Times the share of the two words that their common beginning makes up."""
MIN_NEAR_SHARE = 0.5
MIN_NEAR_SHARE_OF_FOUR_LETTERS = 0.75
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
RARITY_POWER = 1.25
BURST = 0.4
"""Added for a word that gathers in few files, as names and subjects do."""
OPENING = 0.7
"""Taken from the first words of a long query, which tend to frame the question rather than ask it."""
LIGHT_WORD = 0.25
CHARACTER = 0.5
"""A single Han character, beside the pairs that it is in. By judgement."""

# What a term earns a passage, by where it is.
IN_PASSAGE = 0.7
IN_SENTENCE = 0.4
# ... only if the sentence lacks it:
IN_PREVIOUS_SENTENCE = 0.17
IN_NEARBY_SENTENCES = 0.2
IN_TITLE = 0.75
IN_HEADING = 0.3
"""By judgement."""
IN_FILE = 0.16
# ... and more the more often it is there:
OFTEN_IN_LINE = 0.15
OFTEN_IN_PARAGRAPH = 0.85
OFTEN_IN_PASSAGE = 0.25

ALL_IN_LINE = 0.3
"""What a passage earns if its line holds every term of a short query. By judgement."""

# What two successive terms earn by standing as they do in the query, or close together.
IN_ORDER = 0.05
IN_ORDER_IN_SHORT_QUERY = 0.25
"""By judgement."""
IN_ORDER_IF_BOUND = 0.8
"""Parts of one identifier, number or quoted phrase. By judgement."""
CLOSE = 0.05

# What a passage earns by holding the kind of answer that is asked for.
HAS_YEAR = 0.18
HAS_NUMBER = 0.09

ECHO = 0.85
"""What is kept by a passage that a better one already shows: of the same sentence, or the file's title."""
PLURAL = 0.8
SIGNALS = dict(in_passage=.7,in_sentence=.4,in_previous=.17,nearby=.2,in_title=.75,in_heading=.3,in_file=.16,often_line=.15,often_para=.85,often_passage=.25,in_order=.05,in_order_short=.2,bound=.6,close=.05,all_in_line=.3,year=.18,number=.09,is_title=-.2,header=.75)
SAME_SENTENCE=.85
SAME_SECTION=.85
SAME_WHOLE_FILE=1.
SAME_FILE=1.
SAME_PAGE=.75
NEXT_LINE=1.
LEAST_KEPT=.5
FUSION_POWER=3
FUSION_NORM=1.
KEYWORD_IN_FUSION=.2
ALONE=.9
AFTER_QUESTION=1
EVERYDAY=1
SMOOTH=0
BURST2=0
CLIPPED=.35
SAME_TEXT=1
