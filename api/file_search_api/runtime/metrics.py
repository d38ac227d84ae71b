"""Prometheus metrics. Labels come from fixed sets, so they name no account and cannot grow without bound."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from file_search_api.service.service import Service

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    """A registry of its own, since a platform may mount the app twice, or use the default one."""

    def __init__(self, service: Service) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "file_search_requests",
            "Requests answered.",
            ["method", "route", "status", "error"],
            registry=registry,
        )
        self.seconds = Histogram(
            "file_search_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=registry
        )
        self.in_flight = Gauge(
            "file_search_requests_in_flight", "Requests being answered.", registry=registry
        )
        memory = Gauge("file_search_memory_bytes", "Text and indexes in memory.", registry=registry)
        memory.set_function(lambda: service.memory.used_bytes)
        budget = Gauge("file_search_memory_budget_bytes", "What they may take.", registry=registry)
        budget.set(service.settings.memory_budget_bytes)
        queued = Gauge("file_search_queued", "Work waiting for a thread.", ["lane"], registry=registry)
        for lane in ("database", "storage", "parsing", "indexing", "searching", "querying"):
            queued.labels(lane).set_function(partial(getattr, getattr(service, lane), "queued"))
