"""Root looks after the journal and its backups as the service's user, who can alter both."""

import os
import pwd
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from dealer_assist.app.stations import load_station_config
from dealer_assist.core.errors import ExplainedError
from dealer_assist.install.site import Site, acting_as, role_of


def site_of(config: Path) -> Site:
    """Also for the service's own user, whom `Site.of` would send to sudo."""
    return Site(role_of(config), config.absolute())


@contextmanager
def as_service(site: Site) -> Iterator[None]:
    """Without the package, that is whoever owns the journal's folder, or else the journal."""
    user = None if os.geteuid() else _user_of(site)
    with ExitStack() as stack:
        if user:
            stack.enter_context(acting_as(user))
        try:
            yield
        except (ExplainedError, PermissionError) as error:
            if not (user and _was_denied(error)):
                raise
            raise ExplainedError(
                f"{error}\nThis runs as the service's user, {user.pw_name}, who must be able to reach it. "
                f"To hand backups over, run: sudo chown -R {user.pw_name}: FOLDER"
            ) from None


def _user_of(site: Site) -> pwd.struct_passwd | None:
    if site.installed:
        return Site.of(site.role, site.config).user
    with suppress(ExplainedError, KeyError):  # A new computer's config may be missing, or lack its files.
        journal = load_station_config(site.config).journal
        owners = (place.stat().st_uid for place in (journal.parent, journal) if place.exists())
        if owner := next(filter(None, owners), None):
            return pwd.getpwuid(owner)
    return None


def _was_denied(error: BaseException | None) -> bool:
    return error is not None and (isinstance(error, PermissionError) or _was_denied(error.__context__))
