"""The one MQTT packet that the game sends in bulk: PUBLISH at QoS 0. No I/O."""

PUBLISH = 0x30
"""The first byte of such a packet."""


def publish_packet(topic: bytes, payload: bytes) -> bytes:
    remaining, header = 2 + len(topic) + len(payload), [PUBLISH]
    while remaining > 0x7F:
        header.append(remaining & 0x7F | 0x80)
        remaining >>= 7
    header += remaining, len(topic) >> 8, len(topic) & 0xFF
    return bytes(header) + topic + payload
