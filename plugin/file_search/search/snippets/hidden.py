"""Whether a hit rests on text that a viewer does not show, where its lines hold both kinds."""

import html
from collections.abc import Sequence

from file_search.search.query.expansion import Term
from file_search.search.query.phrases import Piece
from file_search.search.snippets.highlights import highlights
from file_search.search.snippets.windows import Span
from file_search.text.folding import search_text


def rests_on_hidden(
    source: str, readable: str, hidden: Sequence[Span], pieces: Sequence[Piece], terms: Sequence[Term]
) -> bool:
    """`source` and `readable` are a snippet's two forms. `pieces` are those of a keyword match, if it is one.

    A keyword match does if it needs a hidden word. Another does if the hidden words match at least as much.
    """

    def found(text: str) -> set[str]:
        return {
            search_text(text[start:end]) for start, end in highlights(text, pieces, () if pieces else terms)
        }

    edges = [0, *(edge for span in hidden for edge in span), len(readable)]
    seen = found("".join(readable[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)))
    unseen = found(html.unescape(" ".join(source[start:end] for start, end in hidden)))
    return not unseen <= seen and (bool(pieces) or len(unseen) >= len(seen))
