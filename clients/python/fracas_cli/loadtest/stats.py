"""What a load test measures, in memory that does not grow with its length."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

PERCENTILES = {"p50": 50, "p90": 90, "p99": 99, "max": 100}
BEHIND_MILLISECONDS = 20  # The driver has fallen behind if over 1% of its calls leave later than this.


class LatencyHistogram:
    """Durations, bucketed to three significant figures."""

    def __init__(self) -> None:
        self._milliseconds = Counter[float]()

    def add(self, seconds: float) -> None:
        self._milliseconds[float(f"{round(1000 * seconds, 3):.3g}")] += 1

    @property
    def count(self) -> int:
        return self._milliseconds.total()

    def percentile(self, percent: int) -> float:
        """In milliseconds, by the nearest-rank method. NaN if the histogram is empty."""
        times, rank = sorted(self._milliseconds), percent * self.count / 100
        counts = accumulate(self._milliseconds[time] for time in times)
        return next((time for time, cumulative in zip(times, counts, strict=True) if cumulative >= rank), math.nan)

    def summary(self) -> dict[str, float] | None:
        return {name: self.percentile(percent) for name, percent in PERCENTILES.items()} if self.count else None


@dataclass
class LoadStats:
    """Each scheduled call is answered, refused, failed, unsent or abandoned. Latency counts from when it was due."""

    rate: float
    seconds: float = 0.0
    answered: LatencyHistogram = field(default_factory=LatencyHistogram)
    refused: LatencyHistogram = field(default_factory=LatencyHistogram)
    failed: Counter[str] = field(default_factory=Counter)
    causes: dict[str, str] = field(default_factory=dict)  # The message of the first failure with each code.
    unsent: int = 0
    abandoned: int = 0
    lateness: LatencyHistogram = field(default_factory=LatencyHistogram)  # How late the driver was, for every call.
    last_answer: float = 0.0  # Seconds from the start.
    is_interrupted: bool = False

    @property
    def throughput(self) -> float:
        """Answers a second. A backlog that is cleared after the last call was sent lengthens the time."""
        return self.answered.count / max(self.seconds, self.last_answer) if self.answered.count else 0.0

    @property
    def fell_behind(self) -> bool:
        return self.unsent > 0 or self.lateness.percentile(99) > BEHIND_MILLISECONDS

    def as_dict(self) -> dict[str, Any]:
        return {
            "rate": self.rate,
            "seconds": round(self.seconds, 3),
            "calls": self.lateness.count,
            "answered": self.answered.count,
            "refused": self.refused.count,
            "failed": dict(self.failed.most_common()),
            "causes": self.causes,
            "unsent": self.unsent,
            "abandoned": self.abandoned,
            "throughput": round(self.throughput, 3),
            "answered_ms": self.answered.summary(),
            "refused_ms": self.refused.summary(),
            "driver_late_ms": self.lateness.summary(),
            "driver_fell_behind": self.fell_behind,
            "interrupted": self.is_interrupted,
        }
