"""A server that has answered, and where."""

import re
from typing import TYPE_CHECKING, NamedTuple

from mensh_protocol.game.text import name_key
from mensh_protocol.transport.broker import Broker

if TYPE_CHECKING:
    from mensh_protocol.wire.messages import TableInfo

ID_PREFIX = re.compile("[0-9a-f]{8,}")


class ServerInfo(NamedTuple):
    name: str
    id: str
    broker: Broker
    tables: tuple["TableInfo", ...]
    key: bytes
    address: str = ""
    """The broker as the server says that guests on other computers write it."""

    @property
    def invitation(self) -> str:
        """What a guest types."""
        address = self.address if self.broker.is_loopback and self.address else self.broker
        return f"mensh-client --broker {address}"

    def answers_to(self, name_or_id: str | None) -> bool:
        if name_or_id is None:
            return True
        wanted = name_key(name_or_id)
        # What looks like an id is never taken for a name, which any server could give itself.
        if ID_PREFIX.fullmatch(wanted):
            return self.id.startswith(wanted)
        return wanted == name_key(self.name)
