"""The demo at a terminal: where things are, and rounds played by the scripted dealer."""

from typing import NoReturn

from rich import get_console
from rich.table import Table
from rich.text import Text

from dealer_assist.cli.result_tables import print_result
from dealer_assist.files.rounds import SettledRound
from dealer_assist.practice.demo import DemoTable
from dealer_assist.practice.staff import ACCOUNTS, DealersScreen
from dealer_assist.simulation.dealer import Dealer

_FEW_ROUNDS = 3
_LIVE_BEAT_S = 0.5


def welcome(table: DemoTable, url: str, pit_url: str, kept: bool) -> None:
    console, config = get_console(), table.service.config
    console.print(Text(f"Dealer Assist demo: {table.emulated.rules.definition.title}\n", "bold"))
    journal = f"{config.journal}{'' if kept else ' (removed at the end)'}"
    console.print(
        Text(
            f"Pit console  {pit_url} (sign in as supervisor, manager or auditor)\n"
            f"Journal      {journal}\n"
            f"Display      dealer-assist display --windowed --url {url}\n"
        ),
        soft_wrap=True,
    )
    accounts = Table("Id", "PIN", "Role", box=None, pad_edge=False)
    for account in ACCOUNTS:
        accounts.add_row(account.id, account.pin, account.role)
    console.print(accounts, "")


def play_a_few(table: DemoTable, seed: int, why: str) -> None:
    console = get_console()
    console.print(Text(f"{why}\nSo the demo plays {_FEW_ROUNDS} rounds here.\n"), soft_wrap=True)
    dealer = Dealer(table.emulated, DealersScreen(table.service), seed)
    for _ in range(_FEW_ROUNDS):
        _play_and_print(table, dealer)
    console.print(
        "Each round went from emulated devices, through their drivers, into the journal.\n"
        "With a display the demo opens the kiosk and a practice window. "
        "With --no-windows it plays on, and serves the pit console.",
        highlight=False,
    )


def play_for_ever(table: DemoTable, seed: int) -> NoReturn:
    dealer = Dealer(table.emulated, DealersScreen(table.service), seed, beat_s=_LIVE_BEAT_S)
    while True:
        dealer.play_round()


def _play_and_print(table: DemoTable, dealer: Dealer) -> None:
    number = dealer.play_round().number
    with table.service.runner.lock:
        past = table.service.runner.recorder.past_round(number)
    if past and (result := past[0].result):
        print_result(f"round {number}", SettledRound("", past[1], past[0].deal, result))
    else:
        get_console().print(f"Round {number} is void.\n")
