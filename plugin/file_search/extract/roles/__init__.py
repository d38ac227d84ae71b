"""The one judgement of a grid's rows: each is a title, header, group label, record, total or note.

What the file states settles a row. Any other is judged by named features, whose weights are in `weights`.
`frames.find_tables` tells the rows of figures from those around them, by their shape, which is all that a hit
needs. `totals.find_totals` then tells the totals among them, mostly by arithmetic, for SQL.
"""
