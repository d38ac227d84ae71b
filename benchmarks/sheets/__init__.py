"""How well the rows of a sheet are told apart: titles, headers, groups, records, totals and notes."""
