"""The language of a query, and whether it is another than the files'."""

from collections.abc import Sequence

from file_search.search.index.selection import Selection
from file_search.search.language.everyday import is_everyday, looks_like
from file_search.search.language.languages import ENGLISH, FRENCH, LANGUAGES, Language
from file_search.text.folding import unaccent


def language_of(selection: Selection, unaccented: Sequence[str]) -> Language:
    """The language that has most of these words as function words. The files' own win a tie."""
    return max(
        (*selection.languages, ENGLISH, FRENCH, *LANGUAGES),
        key=lambda language: (
            len(language.function_words.intersection(unaccented))
            # One `die` or `per` does not make an English query German or Italian.
            - (language not in (*selection.languages, ENGLISH, FRENCH))
        ),
    )


def is_foreign_word(selection: Selection, spelling: str) -> bool:
    """Whether a word that the files lack is English or French, where they are not."""
    return bool(selection.known_languages) and any(
        is_everyday(language, unaccent(spelling)) or looks_like(language, spelling)
        for language in (ENGLISH, FRENCH)
        if language not in selection.known_languages
    )


def seems_foreign(
    selection: Selection, asked_in: Language, words: Sequence[str], absent: Sequence[str]
) -> bool:
    """Whether the files lack half of the content `words`, and these or the function words are foreign."""
    if not selection.known_languages or not absent or 2 * len(absent) < len(words):
        return False
    foreign = [word for word in absent if is_foreign_word(selection, word)]
    return asked_in not in selection.languages or 2 * len(foreign) >= len(absent)
