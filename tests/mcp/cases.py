"""Files and calls that both transports must answer as Python does. The last four calls are mistakes."""

FILES = {
    "deal.md": b"# Deal\n\n## 1. Price\n\nAcme pays $29, subject to Section 2.\n\n## 2. Term\n\nOne year.\n",
    "notes.txt": "Tarif d'été chez Acme\r\n\r\nÀ revoir\r\n".encode(),
    "rivals.csv": b"name,price\nAcme,29\n",
    "broken.pdf": b"%PDF-1.7 and nothing more",
}

CALLS = [
    ("file_search", {"query": "Acme"}),
    ("file_search", {"query": "ete tarrif", "top_k": "2", "mode": "FUZZY", "file": "None", "offset": None}),
    ("file_search", {"query": 29, "top_k": 999, "context_lines": "", "toolCallId": "unknown to us"}),
    ("file_search", {"query": "zebra"}),
    ("list_files", None),
    ("read_file", {"file": "deal.md", "section": "Price"}),
    ("grep_files", {"pattern": r"\d\d", "ignore_case": "true"}),
    ("file_search", {}),
    ("file_search", {"query": "Acme", "mode": "semantic"}),
    ("read_file", {"file": "dael.md"}),
    ("grep_files", {"pattern": "("}),
]
