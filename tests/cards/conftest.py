import pytest

from tests.support.card_tables import CardTable


@pytest.fixture
def fit(tmp_path):
    tables = []

    def fit(kind, **options):
        tables.append(CardTable(tmp_path, kind, **options))
        return tables[-1]

    yield fit
    for table in tables:
        table.service.close()
