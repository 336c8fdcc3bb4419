"""Show the progress of long work on a terminal, and nothing elsewhere."""

import sys
import time
from collections.abc import Collection, Iterator
from typing import Any, Self, TypeVar

Item = TypeVar("Item")

_DELAY_SECONDS = 2.0


class ProgressBar:
    """A bar that appears after a delay, follows the stages of one job, and is erased at its end."""

    def __init__(self) -> None:
        self._start_time = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def is_visible(self) -> bool:
        return time.monotonic() - self._start_time >= _DELAY_SECONDS and _owns_terminal()

    def show_stage(self, name: str, finished_count: int, step_count: int) -> None:
        if not self.is_visible():
            return
        if self._bar is None:
            from tqdm import tqdm

            # Steps differ too much in length for an estimate of the remaining time.
            self._bar = tqdm(
                desc=name,
                total=step_count,
                initial=finished_count,
                leave=False,
                miniters=0,
                bar_format="{desc} |{bar:30}| {n}/{total} [{elapsed}]",
            )
        self._bar.desc, self._bar.total = name, step_count
        self._bar.update(finished_count - self._bar.n)

    def track_items(self, name: str, items: Collection[Item]) -> Iterator[Item]:
        """Yield `items` as the steps of the stage `name`."""
        for index, item in enumerate(items):
            self.show_stage(name, index, len(items))
            yield item


def _owns_terminal() -> bool:
    """Parallel workers share the terminal, and their bars would overwrite each other."""
    if not (sys.stderr and sys.stderr.isatty()):
        return False
    from multiprocessing import current_process
    from threading import current_thread, main_thread

    return current_process().name == "MainProcess" and current_thread() is main_thread()
