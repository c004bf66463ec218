"""The line with which `mensh-server --ready-json` tells a program that players can join."""

import msgspec


class ReadyReport(msgspec.Struct, frozen=True, tag="ready"):
    server: str
    """The server's id."""
    broker: str
    """The address at which the server itself reaches its broker."""

    def line(self) -> str:
        return msgspec.json.encode(self).decode()

    @classmethod
    def find_in(cls, output: str) -> "ReadyReport | None":
        """The first report among the lines of a server's output, if there is one."""
        for line in output.splitlines():
            try:
                return msgspec.json.decode(line, type=cls)
            except (msgspec.DecodeError, RecursionError):
                continue
        return None
