"""The one judgement of a grid's rows: each is a title, header, group label, record, total or note.

What the file states settles a row, then a few `rules`. Named `features` and `weights` judge the rest.
`frames.find_tables` tells the rows of figures from those around them, by their shape, which is all that a hit
needs. `totals.find_totals` then tells the totals among them, mostly by arithmetic, for SQL.
"""
