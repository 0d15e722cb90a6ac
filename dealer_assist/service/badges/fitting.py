"""For the technician: checking a badge reader. The service must be stopped."""

from collections.abc import Iterator
from contextlib import closing

from dealer_assist.service.badges.config import BadgesConfig
from dealer_assist.service.badges.device import LISTEN_S
from dealer_assist.service.checks import Finding
from dealer_assist.service.devices import Surroundings
from dealer_assist.wording.devices import BADGE_READER
from drivers.badges.explain import shape_of
from drivers.errors import DriverError


def check_badges(config: BadgesConfig | None, around: Surroundings, wait_s: float = 0) -> Iterator[Finding]:
    """With `wait_s`, somebody is to touch it with a card meanwhile."""
    if config is None:
        return
    clock = around.clock_for(BADGE_READER)
    with closing(config.driver(clock, around.usb_backend)) as reader:
        try:
            touches, until_s = reader.poll(LISTEN_S), clock.now() + wait_s
            while not touches and clock.now() < until_s:
                touches = reader.poll(LISTEN_S)
        except DriverError as error:
            yield Finding(BADGE_READER, False, str(error), error.remedy)
            return
    if not wait_s:
        yield Finding(BADGE_READER, True, "Its link opens. To try a card, run `devices` with --touch.")
    elif touches and touches[0].number:
        yield Finding(BADGE_READER, True, f"It read a number of {shape_of(touches[0].number)}.")
    else:
        problem = "What it sent is no number." if touches else "No card was read."
        yield Finding(BADGE_READER, False, problem, "Check the card's kind, `reader`, and the baud rate.")
