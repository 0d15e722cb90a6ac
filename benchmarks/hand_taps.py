"""The dealer's taps over HTTP, timed."""

import time
import uuid

import httpx


def timed_taps(kiosk: httpx.Client, rounds: int) -> list[float]:
    """Ultimate by hand, so that no tap waits for a scan. Gives each tap's time from request to answer."""
    view, times = kiosk.get("/api/view").json(), []

    def tap(**command: object) -> None:
        nonlocal view
        time.sleep(0.02)
        request = {"id": uuid.uuid4().hex, "version": view["version"], "command": command}
        start = time.perf_counter()
        answer = kiosk.post("/api/commands", json=request)
        times.append(time.perf_counter() - start)
        view = answer.raise_for_status().json()

    for _ in range(rounds):
        tap(type="enter_bets", seat=1, amounts={"ante": 10_00, "blind": 10_00})
        tap(type="tap")
        tap(type="enter_bets", seat=1, amounts={"play": 40_00})
        for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
            tap(type="tap")
            for card in cards.split():
                tap(**view["card_request"]["command"], card=card)
        tap(type="confirm")
    return times
