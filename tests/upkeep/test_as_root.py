"""With sudo, the journal and its backups are touched as the service's user."""

import os
import pwd
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from dealer_assist.install import site
from dealer_assist.journal.last_backup import LastBackup, note_backup
from tests.support.commands import run
from tests.support.tables import MANAGER

pytestmark = pytest.mark.skipif(bool(os.getuid()), reason="only root can change its user")


@pytest.fixture
def computer():
    """pytest's own folders are closed to other users."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


@pytest.mark.parametrize("packaged", [True, False])
def test_root_does_nothing_that_the_service_could_not(config, computer, monkeypatch, packaged):
    etc, lib, roots, user = computer / "etc", computer / "lib", computer / "roots", pwd.getpwnam("nobody")
    monkeypatch.setattr(site, "CONFIGS", etc if packaged else computer / "none")
    monkeypatch.setattr(site, "SERVICE_USER", user.pw_name)
    for folder in (etc, lib, roots):
        folder.mkdir()
        folder.chmod(0o755)
    own, journal = etc / "table.toml", Path(shutil.copy(config.with_name("T1.db"), lib))
    own.write_text(f'table = "T1"\njournal = "{journal}"\nrules = "ultimate"\n')
    own.chmod(0o644)
    for path in (lib, journal):
        os.chown(path, user.pw_uid, user.pw_gid)

    note_backup(journal, LastBackup(folder=roots / "made" / "T1", made_ms=1, alert_after_hours=0))
    assert run("upgrade", "--config", own).returncode == 0
    assert (
        "runs as the service's user, nobody" in run("backup", "--config", own, "--into", roots / "b").stderr
    )
    assert run("staff", "recover-pin", MANAGER.id, "--config", own, stdin="9753\n9753\n").returncode == 0
    assert run("backup", "--config", own, "--into", lib / "backups").returncode == 0
    own.unlink()
    journal.unlink()
    done = run("replace", "--config", own, "--from", lib / "backups")
    assert done.returncode == 0, done.stderr
    made = own.stat()
    assert (made.st_uid, made.st_gid, made.st_mode & 0o777) == (
        (0, user.pw_gid, 0o640) if packaged else (0, 0, 0o600)
    )
    assert (list(roots.iterdir()), {path.owner() for path in lib.rglob("*")}) == ([], {"nobody"})
