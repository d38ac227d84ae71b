"""Workbooks: a sheet's name, a row a line as the spreadsheet shows it, then its comments and drawings.

Cells are read one by one, never as a rectangle, so that one stray cell far from the others costs nothing.
"""
