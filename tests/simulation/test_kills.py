from benchmarks import kills


def test_play_survives_kills_of_the_real_service(tmp_path):
    tally = kills.survive(tmp_path / "t.db", "casino-holdem", "shuffler", kills=2)
    assert tally["kills"] == 2
    assert [measure for measure in kills.judge(tally) if not measure.met] == []
