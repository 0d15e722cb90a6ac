from benchmarks.power_cuts import LOST, MUST_NOT_HAPPEN, survive


def test_no_power_cut_loses_a_step_that_was_shown(tmp_path):
    tally = survive(tmp_path, lives=1, cuts=12, rounds=2)
    assert (tally["cuts"], tally["cuts with writes not yet flushed"] > 3) == (12, True)
    assert [trouble for trouble in MUST_NOT_HAPPEN if tally[trouble]] == []


def test_the_cuts_catch_a_table_that_does_not_flush(tmp_path):
    assert survive(tmp_path, lives=1, cuts=8, rounds=1, flushing=False)[LOST] > 0
