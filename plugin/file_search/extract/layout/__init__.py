"""Finds the tables on a page from where its words and rules stand, whether PDFium or OCR saw them.

`pieces` groups words into printed rows, `ruled` and `unruled` find the tables, `records` joins the rows that
wrap, and `tables` puts the result among the page's lines. `grids` hands them to the Document.
Lengths are in points, and y grows upward.
"""
