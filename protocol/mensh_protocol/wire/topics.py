"""MQTT topics. Each server has its own, so many servers can share one broker."""

from urllib.parse import quote

from mensh_protocol.game.text import name_key

ROOT = "mensh/v1"
FIND = f"{ROOT}/find"
"""Anything sent here asks every server for its advert."""
ANY = "+"


def find(server: str) -> str:
    """Anything sent here asks that one server for its advert."""
    return f"{FIND}/{server}"


def advert(server: str) -> str:
    return f"{ROOT}/servers/{server}"


def inbox(server: str, player: str) -> str:
    return f"{ROOT}/{server}/in/{player}"


def private(server: str, player: str) -> str:
    return f"{ROOT}/{server}/player/{player}"


def shared(server: str, table_name: str, escape_dots: bool = False) -> str:
    """A table's topic. `escape_dots` is for brokers that refuse or rewrite a dot, such as NATS."""
    table = quote(name_key(table_name), safe="")
    return f"{ROOT}/{server}/table/{table.replace('.', '%2E') if escape_dots else table}"


def echo(connection: str) -> str:
    """Where a connection publishes to itself, to learn whether the broker is still there."""
    return f"{ROOT}/echo/{connection}"
