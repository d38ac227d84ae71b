"""Logs whose lines share most words, and whose ids, versions and addresses differ by a digit or an order."""

import random
from datetime import datetime, timedelta
from typing import NamedTuple

from benchmarks.generate import Draft

VALUES = {
    "service": "billing billing-worker checkout search search-indexer mailer gateway",
    "host": "db-1 db-2 db-11 db-12 db-21 cache-1 cache-2 cache-12",
    "ip": "10.0.3.7 10.0.7.3 10.0.3.71 10.3.0.7 10.0.3.17 10.7.3.0 10.0.37.1",
    "version": "2.4.1 2.4.10 2.1.4 2.4.11 4.2.1 2.14.1 1.2.4",
    "job": "4471 4417 44710 4741 7441 1447 4470 14471 4477 4411",
    "code": "E1042 E1024 E10420 E1402 E2041 E1043",
    "status": "200 200 200 201 404 429 500 502 503 504",
    # Sizes and durations that read like statuses and job ids.
    "count": "12 21 87 200 404 429 500 502 503 504 1042 4471 4417",
    "path": "/v1/orders /v2/orders /v2/refunds /v2/invoices /v2/carts /v1/sessions /v2/coupons",
    "trace": "9f3a7c21 9f3a7c12 9f3b7c21 c21a9f37 7c219f3a 3e8d04b6 3e8d40b6 b604d8e3",
}


class Event(NamedTuple):
    file: str
    times: int
    line: str
    queries: tuple[str, ...] = ()
    """A line answers a query when it is of this event and has the same values for the query's fields."""


EVENTS = (
    Event("app.log", 90, "INFO  [{service}] job-{job} started on {host}, {count} items queued"),
    Event("app.log", 80, "INFO  [{service}] job-{job} finished in {count} ms, failed=0 timeout=false"),
    Event("app.log", 60, "DEBUG [{service}] connection to {host} ({ip}) opened, pool size {count}"),
    Event("app.log", 40, "DEBUG [{service}] token checked, not expired, trace={trace}"),
    Event("app.log", 30, "INFO  [{service}] health check passed on v{version}, memory {count} MB, disk ok"),
    Event("app.log", 30, "INFO  [{service}] payment captured, 0 declined so far, trace={trace}"),
    Event(
        "app.log",
        12,
        "ERROR [{service}] job-{job} failed with {code} after {count} ms on {host}",
        ("job-{job} {code}", "job {job} {code}", "{code} {host}", "{code} faild {job}"),
    ),
    Event(
        "app.log",
        10,
        "ERROR [{service}] ConnectionRefusedError: cannot reach {host} at {ip}:5432",
        ("connection refused {host}", "ConnectionRefusedError {ip}", "conection refused {ip}"),
    ),
    Event(
        "app.log",
        8,
        "WARN  [{service}] SocketTimeoutException reading from {host} after {count} ms, trace={trace}",
        ("socket timeout {host}", "timeout {trace}", "SocketTimoutException {host}"),
    ),
    Event(
        "app.log",
        6,
        "WARN  [{service}] request rejected: TOKEN_EXPIRED, client {ip}, trace={trace}",
        ("TOKEN_EXPIRED {ip}", "tokenExpired {trace}", "token expired {ip}"),
    ),
    Event(
        "app.log",
        5,
        "FATAL [{service}] java.lang.OutOfMemoryError: heap space, job-{job}, build v{version}",
        ("OutOfMemory job-{job}", "out_of_memory {version}"),
    ),
    Event(
        "app.log",
        6,
        "WARN  [{service}] payment_declined reason=insufficient_funds trace={trace}",
        ("insufficient funds {trace}", "insuficient funds {trace}"),
    ),
    Event("access.log", 260, '{ip} "GET {path}" status={status} bytes={count} trace={trace}'),
    Event(
        "access.log",
        30,
        '{ip} "POST {path}" status={status} bytes={count} trace={trace}',
        ("POST {path} {status}", "POST {path} {ip}"),
    ),
    Event(
        "access.log",
        8,
        '{ip} "DELETE {path}" status={status} bytes={count} trace={trace}',
        ("DELETE {path}", "delete {ip}"),
    ),
    Event("deploy.log", 50, "deploy of {service} v{version} completed on {count} pods, rollback window open"),
    Event("deploy.log", 30, "migration {count} applied on {host} for v{version}"),
    Event(
        "deploy.log",
        7,
        "rolled back {service} from v{version}: readinessProbe failed {count} times",
        ("rolled back {version}", "readiness probe v{version}", "readyness failed {version}"),
    ),
    Event(
        "deploy.log",
        6,
        "migration {count} aborted on {host}: deadlock detected, v{version} not started",
        ("deadlock {host}", "migration aborted {version}", "dedlock v{version}"),
    ),
)


def draft_logs() -> Draft:
    rng = random.Random(1)
    draft = Draft()
    happened = [event for event in EVENTS for _ in range(event.times)]
    rng.shuffle(happened)
    records = []
    clock = datetime(2026, 3, 9, 6)
    for event in happened:
        clock += timedelta(seconds=rng.randrange(1, 50))
        values = {name: rng.choice(choices.split()) for name, choices in VALUES.items()}
        lines = draft.files.setdefault(event.file, [])
        lines.append(f"{clock.isoformat()}Z {event.line.format(**values)}")
        records.append((event, values, len(lines)))
    for event in EVENTS:
        own = [(values, number) for kind, values, number in records if kind is event]
        for template in event.queries:
            for asked, _ in rng.sample(own, 3):
                query = template.format(**asked)
                draft.ask(query, event.file, [at for values, at in own if template.format(**values) == query])
    return draft
