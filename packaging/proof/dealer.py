"""The dealer's part in the proof, through the API that the kiosk uses: dealer.py STEP."""

import sys
import uuid
from typing import Any

import httpx

from dealer_assist.api import DEFAULT_URL

_PIN = "2468"
_table = httpx.Client(base_url=f"{DEFAULT_URL}/api", trust_env=False, timeout=60)


def _view() -> Any:
    return _table.get("/view").raise_for_status().json()


def _send(**command: object) -> None:
    request = {"id": uuid.uuid4().hex, "version": _view()["version"], "command": command}
    answer = _table.post("/commands", json=request)
    if answer.is_client_error and answer.json()["code"] == "needs_approval":
        answer = _table.post("/commands", json=request | {"approver": {"id": "m1", "secret": _PIN}})
    if answer.is_error:
        sys.exit(f"{command}: {answer.text}")


def _deal() -> None:
    """Kings beat nines: the Ante and the Play win, and the Blind pushes."""
    _send(type="enter_bets", seat=1, amounts={"ante": 10_00, "blind": 10_00})
    _send(type="tap")
    _send(type="enter_bets", seat=1, amounts={"play": 40_00})
    for cards in ("Kd 9c 5s", "3h 2d", "9d 7c Ks Qh"):
        _send(type="tap")
        for card in cards.split():
            _send(**_view()["card_request"]["command"], card=card)


def main(step: str) -> None:
    if step == "answers":
        _table.get("/view")
        return
    token = _table.post("/sign-in", json={"id": "d1", "secret": _PIN}).raise_for_status().json()["token"]
    _table.headers["Authorization"] = f"Bearer {token}"
    match step:
        case "token":
            print(token)
        case "open":
            _send(type="take_table")
            _send(type="open_table", count={5_00: 200, 25_00: 200})
        case "deal":
            _deal()
        case "confirm":
            _send(type="confirm")


if __name__ == "__main__":
    main(sys.argv[1])
