import pytest

from mensh_protocol.support.errors import Problem
from mensh_protocol.transport.broker import Broker


@pytest.mark.parametrize(
    ("typed", "broker"),
    [
        ("localhost", Broker("localhost", 1883)),
        (" Kitchen.local:1884 ", Broker("kitchen.local", 1884)),
        ("[::1]:1999", Broker("::1", 1999)),
        ("::1", Broker("::1", 1883)),
        ("mqtt://example.org/", Broker("example.org", 1883)),
        ("mqtts://example.org", Broker("example.org", 8883, tls=True)),
        ("mqtt://olena:p%40ss@example.org:5", Broker("example.org", 5, False, "olena", "p@ss")),
    ],
)
def test_an_address_is_read_and_written_back_without_its_password(typed, broker):
    assert Broker.parse(typed) == broker
    assert Broker.parse(str(broker)) == Broker(broker.host, broker.port, broker.tls)


@pytest.mark.parametrize(
    "typed",
    [
        "",
        ":1883",
        "a:0",
        "a:99999",
        "a:x",
        "a b",
        "http://a",
        "a/b",
        "[::1",
        "a..b",
        "u:secret@a:x",
    ],
)
def test_anything_else_is_refused(typed):
    with pytest.raises(Problem, match="is not a broker's address") as refusal:
        Broker.parse(typed)
    assert "secret" not in str(refusal.value)
