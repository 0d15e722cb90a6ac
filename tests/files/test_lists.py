"""Lists of chips and decks as people save them. Nothing that matters is passed over in silence."""

from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from dealer_assist.core.errors import InputError
from dealer_assist.files.cells import Saved
from dealer_assist.files.decks import read_deck
from dealer_assist.files.spreadsheets import Choices
from dealer_assist.registries.chip_lists import read_chips
from drivers.cards.scanner.barcodes import SUIT_AND_RANK
from tests.support.commands import json_lines, run

CASES = Path(__file__).parent / "chip-lists"
A, B = "E004015012340001", "E004015012340002"
CLEAN = [(A, 50, "valid"), (B, 500_00, "blocked")]


def read(file, **choices):
    chips, notes = read_chips(
        Saved("l.csv", file.encode()) if isinstance(file, str) else file, Choices(**choices)
    )
    return [(chip.uid, chip.value, chip.status) for chip in chips], notes


def workbook(path, **sheets):
    book = Workbook()
    for title, rows in sheets.items():
        page = book.create_sheet(title)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize(
    ("name", "options", "said"),
    [
        ("unicode-text.txt", [], ""),
        (
            "windows-french.csv",
            [],
            "Passed over the column 'Remarque'.\n"
            "Beside valid chips, 'Remarque' holds 'série été' (line 2).\n",
        ),
        ("status-header.csv", [], ""),
        ("units-and-total.csv", [], "Passed over line 4, as a total: 'Total $500.50'.\n"),
        ("reversed.csv", ["--reversed-uids"], ""),
    ],
)
def test_the_cases_that_are_the_clean_list(name, options, said):
    done = run("chips", "check", CASES / name, "--json", *options)
    rows = [(row["uid"], row["value"], row["status"]) for row in json_lines(done.stdout)]
    assert (rows, done.stderr) == ([(A, "0.50", "valid"), (B, "500.00", "blocked")], said)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("reversed.csv", "line 2: .* use --reversed-uids"),
        ("other-column.csv", "line 3: 'x' under 'Withdrawn' could be a status.* --ignore-column 'Withdrawn'"),
        ("open-quote.csv", "line 2: a quote .* is never closed"),
        ("split-decimal.csv", "line 2: .* the rest of the value 2,50"),
        ("scientific.csv", "line 2: .* turned into a number.* as text"),
    ],
)
def test_the_cases_that_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        read(CASES / name)


def test_a_column_that_is_ignored_is_still_named():
    done = run("chips", "check", CASES / "other-column.csv", "--json", "--ignore-column", "withdrawn")
    assert [row["status"] for row in json_lines(done.stdout)] == ["valid", "valid"]
    assert done.stderr == "Passed over the column 'Withdrawn'.\n"


@pytest.mark.parametrize(
    "text",
    [
        f"uid,value,Blocked\n{A},0.50,\n{B},500,x",
        f"uid,value,Blocked?,Stolen (Y/N)\n{A},.5,FALSE,N\n{B},500,FALSE,Y",
        f"CHIP UID,VALUE USD,IsActive\n{A},0.50,1\n{B},500,0",
        f"UID;Valeur en €;État du jeton\n{A};0,50 EUR;En jeu\n{B};500,- €;BLOQUÉ\nTotal général;500,50",
        f"uid,value,currency,status\n{A},0.50,CHF,OK\n{B},500,CHF,lost",
        f'uid,value,status,note\n{A},0.50,valid,"two\nlines, or so"\n{B},500,blocked,stolen in May',
        f"Maker,uid,value,Qty,Lot,Date blocked,status\nTotal,{A},0.5,1,A,,valid\n,{B},500,1,N,May,void",
        f"CHIPUID,CHIPVALUE,CHIPSTATUS\n{A},0.50,\n{B},500,stolen",
        f"taguid,face_value,STATE\n{A},0.50,\n{B},500,stolen",
        f"Chip I.D.,value,Status (valid/blocked),Lost (0=yes)\n{A},0.50,\n{B},500,stolen",
        f"Block A\n50 cents, 5 x 100\nRFID UID,value,Unit,state\n{A},0.50,Pit 2\n{B},500,,stolen",
        f"Valid and stolen chips\nuid,value,status\n\u200b{A},\u00a00.50,valid\n{B},500,stolen",
    ],
)
def test_other_ways_to_write_the_clean_list(text):
    assert read(text)[0] == CLEAN


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"uid,value,note\n{A},5,Reported stolen", "line 2: .* could be a status"),
        (f"uid,value,Remarque\n{A},5,déclaré volé", "could be a status"),
        (f"uid,value,Date lost\n{A},5,2 May", "could be a status"),
        (f"uid,value,Tag state now\n{A},5,B", "could be a status"),
        (f"uid,value,Gesperrt\n{A},5,0\n{B},5,1", "the marks under 'Gesperrt'"),
        (f"uid,value,\n{A},5,x", "--ignore-column 'column 3'"),
        (f"uid,value,New value\n{A},5,25", "could be the chip's value|rest of the value"),
        (f"uid,value,note\n{A},$1,000.00", "the rest of the value"),
        (f"uid,value,note\n{A},5,{B}", "another chip's UID"),
        (f'uid,value,note\n{A},5,"40 mm\n{B},5,43 mm"', "line 2: a quote .* closed only in a later row"),
        (f'uid,value,note\n{A},5,"40 mm\n' + f"{B},5,\n" * 9000, "line 2: a quote .* never closed"),
        (f"Stolen chips\nuid,value,status\n{A},5,", "line 1: .* the status of all chips"),
        (f"{B},5\nuid,value\n{A},5", "line 1: has a chip above the header"),
        (f"uid,value,note\n{A},5\nTotal,5,{B}", "line 3: has a chip in a total"),
        (f"Values in cents\nuid,value\n{A},500", "could scale the values"),
        (f"uid,Value (cents)\n{A},500", "not in a currency that is known"),
        (f"uid,Value (k€)\n{A},5", "not in a currency that is known"),
        (f"uid,Value (EUR)\n{A},$5", "values in EUR and USD"),
        (f"uid,value,status,blocked\n{A},5,valid,yes", "blocked under 'blocked', but valid under 'status'"),
        (f"uid,value,Active\n{A},5,", "neither yes nor no"),
        (f"uid,value,Status,Statut\n{A},5,,", "two columns give the status"),
        *((f"{heading},value\n{A},5", "in the heading") for heading in ("UID (stolen)", "UID [gestohlen]")),
        *(
            (f"uid,value,{heading}\n{A},5,0", "in the heading")
            for heading in ("Blocked (0=yes)", "Valid (no)")
        ),
        *(
            (f"{title}\nuid,value\n{A},5", "the status of all chips")
            for title in ("Chips to block", "Jetons à bloquer", "Theft report", "Vols 2026", "StolenChips")
        ),
        (f"Stolen chips\nuid,value,status\n{A},5,stolen\n{B},5,", "the status of all chips"),
        *(
            (f"uid;value;note\n{A};5;{note}", "could be a status")
            for note in ("theft 12/03", "vol du 12/03", "dérobé", "do not accept", "block", "ne pas payer")
        ),
        *((f"uid;value;{name}\n{A};5;12/03", "could be a status") for name in ("Blacklist", "Date de perte")),
        (f"uid,value,CHIPSTATUS\n{A},5,B", "is not a status"),
        *(
            (f"uid,value,note\n{A},{value}", "the rest of the value")
            for value in ("2,50 eur", "2,50 euros", "1,125", "1,000.5", "1,000.-", "2,50 € each")
        ),
        *((f"uid,Value,Unit\n{A},50,{unit}", "could scale the value") for unit in ("cents", "k€", "K")),
        *(
            (f"{title}\nuid,value\n{A},5", "could scale the values")
            for title in ("Values (cents)", "Values x 1000", "Valeurs en k€", "$000", ",cents")
        ),
        (f"uid,value,currency\n{A},50,GBp", "is not a currency"),
        (f"uid,Betrag\n{A},5", "none is headed value"),
    ],
    ids=lambda text: text[:40],
)
def test_what_could_change_a_value_or_a_status_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_all_that_is_passed_over_or_taken_for_granted_is_told():
    text = f"Lot 7\nuid,value,status,Maker,Series,Unused\n{A},5,,Acme,2024\n{A},5,valid\nTotal,30"
    assert read(text)[1] == [
        "Passed over line 1, above the header: 'Lot 7'.",
        "Passed over line 5, as a total: 'Total 30'.",
        "Passed over the columns 'Maker', 'Series'.",
        "Beside valid chips, 'Maker' holds 'Acme' (line 3).",
        "Beside valid chips, 'Series' holds '2024' (line 3).",
        "The chips add up to 5, which is not the total on line 5.",
        "Rows that repeat a chip: 1.",
        "Rows with an empty status, taken as valid: 1.",
    ]


def test_the_rarest_remark_is_shown_first_whatever_its_language():
    rows = [f"E0040150123401{n:02},5,{'gestohlen' if n == 40 else f'rack {n}'}" for n in range(50)]
    notes = read(Saved("stolen.csv", "\n".join(["uid,value,note", *rows]).encode()))[1]
    assert notes[1:] == [
        "Passed over the file's name, 'stolen.csv': it blocks no chip.",
        "Beside valid chips, 'note' holds 'gestohlen' (line 42), 'rack 0' (line 2).",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f'uid,value,status,note\n{A},5,valid,"12 rack\n{B},500,stolen"',
        f'uid,value,status,note\n{A},5,valid,"\n{B},500,stolen"',
        f'note,uid,value,status\n"12 rack,{B},500\n",{A},5,valid',
        f'uid,value,status,"note\n{B},500,stolen"\n{A},5',
    ],
)
def test_a_swallowed_row_is_refused_even_in_a_column_that_is_ignored(text):
    with pytest.raises(InputError, match=r"a quote .* swallows it$"):
        read(text, ignored=["note"])


def sheet(*rows, title="Sheet1", merged=(), **formats):
    book, data = Workbook(), BytesIO()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merged_cells.add(cells)
    for cell, number_format in formats.items():
        book.active[cell].number_format = number_format
    book.save(data)
    return Saved("l.xlsx", data.getvalue())


@pytest.mark.parametrize(("heading", "cell"), [("Stolen", "yes"), ("Status", "stolen")])
def test_a_merged_cell_holds_for_all_its_rows(heading, cell):
    rows = ["Lot 7"], ["UID", "Value", heading], [A, 5, cell], [B], [A[:-1] + "3", 25]
    chips, _ = read(sheet(*rows, merged=["A1:C1", "B3:B4", "C3:C1048576"]))
    assert [chip[1:] for chip in chips] == [(5_00, "blocked"), (5_00, "blocked"), (25_00, "blocked")]


def test_a_formula_needs_a_saved_value_which_may_be_empty_text():
    file = sheet(["UID", "Value", "Blocked"], [A, 5, '=IF(B2>5,"yes","")'])
    with pytest.raises(InputError, match="line 2: the formula under 'Blocked' has no saved value"):
        read(file)
    with ZipFile(BytesIO(file.data)) as old, ZipFile(saved := BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<c r="C2"', b'<c r="C2" t="str"'))
    assert read(Saved("l.xlsx", saved.getvalue()))[0] == [(A, 5_00, "valid")]


def test_a_cells_format_and_the_sheets_name_are_read():
    rows = ["UID", "Value"], [A, 0.5], [B, 1000]
    chips, notes = read(sheet(*rows, title="Lot 7", B2='_("$"* #,##0.00_);[Red](0)', B3="[$$-409]#,##0"))
    assert ([chip[1] for chip in chips], notes) == ([50, 1000_00], ["Passed over the sheet's name, 'Lot 7'."])
    for options, cause in (
        ({"B2": '"$"0', "B3": r"#,##0\ [$€-40C]"}, "values in EUR and USD"),
        ({"B3": '0" cents"'}, "'1000 cents' is not an amount"),
        ({"title": "Blacklist"}, "the status of all chips"),
    ):
        with pytest.raises(InputError, match=cause):
            read(sheet(*rows, **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_short_list_is_the_same_in_every_encoding(encoding):
    text = f'"UID";Valeur;État\n{A};1\u00a0000 €;volé'
    assert read(Saved("l.csv", text.encode(encoding))) == ([(A, 1000_00, "blocked")], [])


def test_a_comma_groups_thousands_only_where_the_currency_says_so():
    assert read(f'uid,value\n{A},"$1,000"')[0] == [(A, 1000_00, "valid")]
    with pytest.raises(InputError, match="thousands or decimals"):
        read(f"uid;value\n{A};1,000 €")


def test_reversing_is_for_all_uids_or_none():
    with pytest.raises(InputError, match=r"line 3: .* is not reversed"):
        read_chips(Saved("l.csv", f"uid,value\n01003412500104E0,5\n{B},5".encode()), reversed_uids=True)


def test_a_workbook_and_its_sheets(tmp_path):
    rows = [
        ["Lot 7"],
        [],
        ["UID", "Value", "Blocked"],
        [A, 0.1 + 0.4, False],
        [B, 500, True],
        ["Total", "=1"],
    ]
    assert read(workbook(tmp_path / "one.xlsx", Chips=rows))[0] == CLEAN
    two = workbook(tmp_path / "two.xlsx", Chips=rows, Stolen=[["UID", "Value"], [A, 0.5]])
    assert read(two, sheet="chips")[0] == CLEAN
    for sheet, cause in ((None, "'Chips', 'Stolen': choose one"), ("Stolen", "the status of all chips")):
        with pytest.raises(InputError, match=cause):
            read(two, sheet=sheet)


@pytest.mark.parametrize(("name", "cause"), [("l.xlsx", "is not a workbook"), ("l.xls", "save it as CSV")])
def test_a_file_of_another_kind_says_how_to_save_it(name, cause):
    with pytest.raises(InputError, match=cause):
        read(Saved(name, bytes.fromhex("D0CF11E0A1B11AE1") + bytes(600)))


def test_a_deck_is_read_in_the_same_ways(tmp_path):
    rows = [
        ["Code-barres", "Carte", "Dos"],
        *([int(code), card, "bleu"] for code, card in SUIT_AND_RANK.items()),
    ]
    rows[1][1], rows[-1][1] = "As de pique", "King of Diamonds"
    text = "\r\n".join("\t".join(map(str, row)) for row in rows).replace("2h", "2♥")
    (tmp_path / "deck.txt").write_text(text, encoding="utf-16")
    for path in (tmp_path / "deck.txt", workbook(tmp_path / "deck.xlsx", Feuil1=rows)):
        assert read_deck(path) == (SUIT_AND_RANK, ["Passed over the column 'Dos'."])
