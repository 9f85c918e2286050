"""A point in time after which waiting stops."""

from __future__ import annotations

import time

__all__ = ["Deadline"]


class Deadline:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._start = time.monotonic()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float:
        return max(0.0, self.seconds - self.elapsed)

    def pause(self, seconds: float) -> bool:
        """Sleep before another try, never past the deadline. False means that no time is left for one."""
        if not self.remaining:
            return False
        time.sleep(min(seconds, self.remaining))
        return True
