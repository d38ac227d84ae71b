"""Documents, slides, workbooks and books. Whatever a viewer shows is searched, or named in a notice.

Each reader turns its format into the blocks of `blocks.py`, and `Writer` alone turns those into lines and
notices. A reader lists what is not shown. It looks inside every other element, known or not, and what it
cannot read there becomes an `Unread` block.
"""
