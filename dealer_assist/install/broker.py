"""The files of a broker on the floor's own computer."""

import json
import re
import secrets

from dealer_assist.core.errors import InputError
from dealer_assist.files.documents import ENCODING, reading
from dealer_assist.floor.broker_users import broker_user
from dealer_assist.games.catalogue import PRESETS
from dealer_assist.install.certificates import self_signed
from dealer_assist.install.site import BROKER, BROKER_USER, Site, has_user

PORT = 4222
_PLACEHOLDER = re.compile(r"^ *\$REPLACE_THIS_WITH_THE_USERS\n", re.MULTILINE)
_USER = re.compile(r'\{"user": ("[^"]*"), "password": ("[^"]*").*\}')
_LIST = re.compile(r"^[ \t]*users\s*[:=]?\s*\[", re.MULTILINE)


class Broker:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.config, self.users = site.broker / "broker.conf", site.broker / "users.conf"
        self.certificate, self.key = site.broker / "server.pem", site.broker / "server.key"

    @property
    def is_here(self) -> bool:
        return self.config.exists()

    def require_server(self) -> None:
        if self._site.installed and not has_user(BROKER_USER):
            raise InputError("A floor needs its broker. First run: sudo apt-get install nats-server")

    def create(self, host: str) -> str:
        """Gives its new certificate. A config and users that it has already are kept."""
        site = self._site
        with reading(site.broker):
            site.broker.mkdir(exist_ok=True)
            site.broker.chmod(0o755)
        certificate, key = self_signed("broker", host)
        site.write(self.key, key, "broker")
        site.write(self.certificate, certificate, "broker")
        for path, preset in ((self.users, "users.conf"), (self.config, "single.conf")):
            if not path.exists():
                text = (PRESETS / "nats" / preset).read_text(encoding=ENCODING)
                if not site.installed:
                    text = text.replace(str(BROKER), str(site.broker)).replace(
                        "/var/lib/nats", str(site.broker)
                    )
                site.write(path, text, "broker")
        return certificate

    def admit(self, name: str) -> str:
        """Gives the user's password, which is new only if the user is."""
        with reading(self.users):
            text = _PLACEHOLDER.sub("", self.users.read_text(encoding=ENCODING))
            for line in text.splitlines():
                if (user := _USER.match(line.strip())) and json.loads(user[1]) == name:
                    return str(json.loads(user[2]))
            if not (start := _LIST.search(text)):
                raise InputError("has no list of users")
        password = secrets.token_hex(24)
        added = f"{text[: start.end()]}\n    {broker_user(name, password)}{text[start.end() :]}"
        self._site.write(self.users, added, "broker")
        return password
