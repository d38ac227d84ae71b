"""The characters with which a reader marks up the text that is searched."""

FILLER = "\0"
"""Pads `Document.readable` where markup was. Search text drops it, so `caf<b>é</b>` reads `café`."""

ASIDE = "\ufdd0"
"""In a line of `Document.readable`, what follows this is to be found but is no part of the sentence.

It is a link's address, or the other spelling of a hyphenated word. It lies past the end of the source line,
and a phrase that wraps steps over it.
"""

FURNITURE = ASIDE * 2
"""Ends a line of `Document.readable` that is page furniture. A phrase steps over the whole line."""
