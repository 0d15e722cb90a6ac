import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dealer_assist

PROGRAM = "from dealer_assist.odds.ranking import pair_number as f; print(f(3, 1), len(f.stats.cache_hits))"


@pytest.mark.parametrize(("home_is_writable", "second_run"), [(True, "4 1"), (False, "4 0")])
def test_compiled_code_goes_to_the_users_cache_or_is_made_again(tmp_path, home_is_writable, second_run):
    source, ignored = Path(dealer_assist.__file__).parent, shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(source, tmp_path / "dealer_assist", ignore=ignored)
    # A file in a folder's place stops root as well, which permissions would not.
    (copy / "odds" / "__pycache__").touch()
    if not home_is_writable:
        (tmp_path / "cache").touch()
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "NUMBA_CACHE_DIR": ""}
    for expected in ("4 0", second_run):
        shown = subprocess.check_output(
            [sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, text=True
        )
        assert shown.strip() == expected
