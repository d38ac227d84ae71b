from benchmarks.generate.logs import draft_logs
from benchmarks.generate.orders import draft_orders
from benchmarks.sets import OWN_CASES

DRAFTS = {"agent-logs": draft_logs, "agent-csv": draft_orders}

if __name__ == "__main__":
    for name, draft in DRAFTS.items():
        (OWN_CASES / name / "files").mkdir(parents=True, exist_ok=True)
        for path, text in draft().texts().items():
            (OWN_CASES / name / path).write_bytes(text.encode())
