"""Prometheus counts and latencies. Every label comes from a fixed set, so none can hold text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.requests = Counter("kindword_requests", "Requests.", ["route", "status"], registry=registry)
        self.seconds = Histogram("kindword_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.levels = Counter("kindword_risk", "Messages by risk level.", ["level"], registry=registry)
        self.replies = Counter("kindword_replies", "Generated replies.", registry=registry)
        self.fallbacks = Counter("kindword_fallbacks", "Replies where no draft passed.", registry=registry)
        self.waiting = Gauge("kindword_queue", "Replies waiting for the generator.", registry=registry)
