"""Prometheus metrics. Labels come from fixed sets, so they name no account and cannot grow without bound."""

from functools import partial
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from file_search_api.service.service import Service

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    """A registry of its own, since a platform may mount the app twice, or use the default one."""

    def __init__(self, service: Service) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        own: dict[str, Any] = {"namespace": "file_search", "registry": self.registry}
        self.requests = Counter(
            "requests", "Requests answered.", ["method", "route", "status", "error"], **own
        )
        self.seconds = Histogram("request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, **own)
        self.in_flight = Gauge("requests_in_flight", "Requests being answered.", **own)
        memory = Gauge("memory_bytes", "Text and indexes in memory.", **own)
        memory.set_function(lambda: service.memory.used_bytes)
        budget = Gauge("memory_budget_bytes", "What they may take.", **own)
        budget.set(service.settings.memory_budget_bytes)
        queued = Gauge("queued", "Work waiting for a thread.", ["lane"], **own)
        for lane in ("database", "storage", "parsing", "indexing", "searching", "querying"):
            queued.labels(lane).set_function(partial(getattr, getattr(service, lane), "queued"))
