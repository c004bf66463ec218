"""The ways in which a broker can fail that callers tell apart. No I/O."""

from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.transport.broker import Broker


class BrokerUnreachable(Problem):
    """No connection could be made, as opposed to one that was turned down."""

    def __init__(self, broker: Broker, cause: str) -> None:
        template = N_(
            "Cannot reach a broker at {broker} ({cause}); "
            "check the address, and that mensh-server is running there."
        )
        super().__init__(template, broker=broker, cause=cause)


class LoginRefused(Problem):
    """The broker answered, and did not let this client in."""

    def __init__(self, broker: Broker, cause: str) -> None:
        if broker.user:
            template = N_(
                "The broker at {broker} turned us down ({cause}); "
                "check --broker-user and the password in MENSH_BROKER_PASSWORD."
            )
        else:
            template = N_(
                "The broker at {broker} turned us down ({cause}); to log in, give "
                "--broker {broker} with --broker-user and the password in MENSH_BROKER_PASSWORD."
            )
        super().__init__(template, broker=broker, cause=cause)


class TopicsDenied(Problem):
    """The broker lets this client in, and does not carry the game's topics."""

    def __init__(self, broker: Broker) -> None:
        template = N_(
            "The broker at {broker} does not carry the game's messages; its access rules "
            "must allow mensh/v1/# (in Mosquitto's acl_file: topic readwrite mensh/v1/#)."
        )
        super().__init__(template, broker=broker)
