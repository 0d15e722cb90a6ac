import pytest

from tests.support.chip_tables import ChipTable


@pytest.fixture
def chip_table(tmp_path):
    opened = []

    def open_table(*arguments, **options):
        folder = tmp_path / str(len(opened))
        folder.mkdir()
        opened.append(ChipTable(folder, *arguments, **options))
        return opened[-1]

    yield open_table
    for table in opened:
        table.close()


@pytest.fixture
def table(chip_table):
    """Readers miss 2% of the chips, and see 1% of their neighbours'."""
    return chip_table(rates={"missed_read": 0.02, "cross_read": 0.01})
