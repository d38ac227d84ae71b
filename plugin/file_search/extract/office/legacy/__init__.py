"""Word and PowerPoint 97-2003.

anydoc gives their headings, lists, tables and notes. It reads 10⁶ as 106 and 50 µg as 50 mg, and leaves out
headers, comments and slide boundaries. So the wording comes from the file's own paragraphs, and a
paragraph that anydoc missed is added.
"""
