"""Where a table or the floor lives on this computer, and whose its files are."""

import os
import pwd
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from dealer_assist.core.errors import InputError
from dealer_assist.core.keywords import plain_keys
from dealer_assist.files.documents import read_toml, reading
from dealer_assist.journal.copies import put_in_place

Role = Literal["table", "floor"]
ROLES: tuple[Role, ...] = ("table", "floor")

# As the units in config/systemd have them.
CONFIGS, JOURNALS, BROKER = Path("/etc/dealer-assist"), Path("/var/lib/dealer-assist"), Path("/etc/nats")
SERVICE_USER, BROKER_USER = "dealer-assist", "nats"


@dataclass(frozen=True)
class Site:
    """One whose config is not where the units look is a trial: it keeps to its folder, unstarted."""

    role: Role
    config: Path

    @classmethod
    def of(cls, role: Role, config: Path | None = None) -> Self:
        site = cls(role, (config or CONFIGS / f"{role}.toml").absolute())
        if site.installed:
            require_package()
        return site

    @property
    def installed(self) -> bool:
        return self.config == CONFIGS / f"{self.role}.toml"

    @property
    def journals(self) -> Path:
        return JOURNALS if self.installed else self.config.parent

    @property
    def broker(self) -> Path:
        return BROKER if self.installed else self.config.parent / "nats"

    @property
    def user(self) -> pwd.struct_passwd:
        """The service's."""
        return pwd.getpwnam(SERVICE_USER)

    def write(
        self,
        path: Path,
        content: str | bytes,
        reader: Literal["service", "broker"] | None = "service",
        check: Callable[[Path], object] = lambda draft: None,
    ) -> None:
        """Whole or not at all, and once it has passed `check`. Only its owner and `reader` can read it."""
        draft = path.with_name(f".{path.name}.draft")
        with reading(path), ExitStack() as tidy:
            draft.unlink(missing_ok=True)
            draft.touch(0o600, exist_ok=False)
            tidy.callback(draft.unlink, missing_ok=True)
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            if self.installed and reader:
                user = self.user if reader == "service" else pwd.getpwnam(BROKER_USER)
                shutil.chown(draft, group=user.pw_gid)
                draft.chmod(0o640)
            check(draft)
            put_in_place(draft, path)

    def as_service(self) -> AbstractContextManager[None]:
        """Root would open what the service cannot, and make files that it could not use."""
        return acting_as(self.user) if self.installed else nullcontext()


@contextmanager
def acting_as(user: pwd.struct_passwd) -> Iterator[None]:
    with ExitStack() as back:
        back.callback(os.setgroups, os.getgroups())
        os.initgroups(user.pw_name, user.pw_gid)
        back.callback(os.setegid, os.getegid())
        os.setegid(user.pw_gid)
        back.callback(os.seteuid, os.geteuid())
        os.seteuid(user.pw_uid)
        back.callback(os.umask, os.umask(0o077))
        yield


def site_at(config: Path) -> Site:
    return Site.of(role_of(config), config)


def role_of(config: Path) -> Role:
    return "floor" if "collector" in plain_keys(read_toml(config), []) else "table"


def installed_sites() -> list[Site]:
    return [site for site in map(Site.of, ROLES) if site.config.exists()]


def require_package() -> None:
    if not (CONFIGS.is_dir() and has_user(SERVICE_USER)):
        raise InputError("The Dealer Assist package is not installed here. Without it, give --config FILE.")
    if os.getuid():
        raise InputError("Run this with sudo.")


def has_user(name: str) -> bool:
    return any(user.pw_name == name for user in pwd.getpwall())
