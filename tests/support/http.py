"""A caller of the table API, over real HTTP."""

import ssl
import uuid
from contextlib import contextmanager

import httpx

from tests.support.tables import PIN

# Or each client would load every public authority, to speak plain HTTP.
NO_ROOTS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@contextmanager
def client(url, person=None):
    with httpx.Client(base_url=url, verify=NO_ROOTS, trust_env=False, timeout=60) as session:
        if person:
            answer = session.post("/api/sign-in", json={"id": person.id, "secret": PIN})
            session.headers["Authorization"] = f"Bearer {answer.json()['token']}"
        yield session


def send(session, command, approver=None, **options):
    body = {"id": uuid.uuid4().hex, "version": session.get("/api/view").json()["version"], "command": command}
    if approver:
        body["approver"] = {"id": approver.id, "secret": PIN}
    return session.post("/api/commands", json=body | options)
