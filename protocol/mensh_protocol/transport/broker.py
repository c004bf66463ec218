"""Where a broker is, and how to be let in."""

import ipaddress
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from mensh_protocol.game.text import printable
from mensh_protocol.support.errors import N_, Problem

PORT = 1883
TLS_PORT = 8883


@dataclass(frozen=True, slots=True)
class Broker:
    host: str
    port: int = PORT
    tls: bool = False
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    ca: Path | None = None

    @classmethod
    def parse(cls, typed: str) -> Self:
        """From HOST, HOST:PORT, [::1]:PORT, or an mqtt:// or mqtts:// URL."""
        text = typed.strip()
        if _ip(text) and ":" in text:
            text = f"[{text}]"
        try:
            url = urlsplit(text if "://" in text else f"mqtt://{text}")
            host, port, tls = url.hostname or "", url.port, url.scheme == "mqtts"
            is_plain = url.path in ("", "/") and not url.query and not url.fragment
            is_host = _ip(host) or re.fullmatch(rb"[\w.-]+", host.encode("idna"))
            if url.scheme not in ("mqtt", "mqtts") or not is_plain or not is_host or port == 0:
                raise ValueError
        except ValueError:
            template = N_("“{address}” is not a broker's address; write HOST or HOST:PORT.")
            raise Problem(template, address=printable(typed.rpartition("@")[2])) from None
        user, password = (part and unquote(part) for part in (url.username, url.password))
        return cls(host, port or (TLS_PORT if tls else PORT), tls, user, password)

    def with_access(self, user: str | None, password: str | None, ca: Path | None) -> Self:
        """A certificate authority implies TLS."""
        return replace(
            self,
            user=user or self.user,
            password=password or self.password,
            ca=ca,
            tls=self.tls or ca is not None,
        )

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)

    def __str__(self) -> str:
        """As a person would type it, and never with the password."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        if self.tls:
            return f"mqtts://{host}:{self.port}"
        return host if self.port == PORT else f"{host}:{self.port}"


def is_loopback(host: str) -> bool:
    address = _ip(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _ip(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
