from hypothesis import given
from hypothesis import strategies as st

from mensh_protocol.transport.packets import (
    MAX_PACKET,
    PacketSplitter,
    publish_packet,
    read_string,
)

SIZES = [0, 1, 124, 125, 16_380, 16_381, MAX_PACKET - 3, MAX_PACKET - 2, 3 * MAX_PACKET]


def test_a_packet_as_the_standard_has_it():
    assert publish_packet(b"a/b", b"hi") == b"\x30\x07\x00\x03a/bhi"
    assert publish_packet(b"t", bytes(318)).startswith(b"\x30\xc1\x02\x00\x01t")


@given(st.lists(st.sampled_from(SIZES), max_size=5), st.lists(st.integers(1, 40_000), max_size=20))
def test_however_a_stream_is_cut_the_packets_within_the_limit_come_out(sizes, cuts):
    stream = b"".join(publish_packet(b"t", b"\xff" * size) for size in sizes)
    splitter, found = PacketSplitter(), []
    for cut in [*cuts, len(stream)]:
        piece, stream = stream[:cut], stream[cut:]
        for packet, body_at in splitter.feed(piece):
            topic, payload_at = read_string(packet, body_at, len(packet))
            found.append((topic, len(packet) - payload_at))
    assert found == [("t", size) for size in sizes if size + 3 <= MAX_PACKET]
    assert splitter.skipped == len(sizes) - len(found)
