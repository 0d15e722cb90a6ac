"""The one way to run a thread. It stands here, in the lowest package, since emulators need it too."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


def start_thread(name: str, work: Callable[[], object]) -> threading.Thread:
    """For work that ends by itself. It never keeps the program from ending."""
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread


@contextmanager
def alongside(
    name: str, work: Callable[[threading.Event], object], interrupt: Callable[[], object] = lambda: None
) -> Iterator[threading.Thread]:
    """Runs beside the block. At its end the event is set, `interrupt` is called, and the work is awaited."""
    stop = threading.Event()
    thread = start_thread(name, lambda: work(stop))
    try:
        yield thread
    finally:
        stop.set()
        interrupt()
        thread.join()


def after(seconds: float, action: Callable[[], object]) -> Callable[[], None]:
    """Gives the way to call it off."""
    called_off = threading.Event()
    start_thread("timer", lambda: called_off.wait(seconds) or action())
    return called_off.set
