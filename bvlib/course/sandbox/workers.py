"""Several sandboxes at once, with a thread to watch each."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import islice
from queue import SimpleQueue
from typing import Any

from traitlets.config import Config

from bvlib.course.sandbox.supervisor import Sandbox


class Workers:
    def __init__(self, config: Config, count: int) -> None:
        self.config, self.count, self.stack = config, count, ExitStack()
        self.idle: SimpleQueue[Sandbox] = SimpleQueue()

    def __enter__(self) -> "Workers":
        self.pool = self.stack.enter_context(ThreadPoolExecutor(self.count))
        for _ in range(self.count):  # these close first, which is what stops the threads on an interrupt
            self.idle.put(self.stack.enter_context(Sandbox(config=self.config)))
        return self

    def __exit__(self, *_: object) -> None:
        self.stack.close()

    def map(self, function: Callable[[Any, Sandbox], Any], items: Iterable[Any]) -> Iterator[Any]:
        """Results as they finish. Only a few run ahead, so that memory does not grow with the class."""

        def call(item: Any) -> Any:
            sandbox = self.idle.get()
            try:
                return function(item, sandbox)
            finally:
                self.idle.put(sandbox)

        waiting = iter(items)
        running: set[Future[Any]] = set()
        while True:
            for item in islice(waiting, 3 * self.count - len(running)):
                running.add(self.pool.submit(call, item))
            if not running:
                return
            done = wait(running, return_when=FIRST_COMPLETED).done.pop()
            running.remove(done)
            yield done.result()
