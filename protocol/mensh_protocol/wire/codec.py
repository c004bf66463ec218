"""Messages to bytes and back. Whatever cannot be read, for any reason, raises InvalidMessage."""

from collections.abc import Sequence
from typing import Any, TypeVar, get_args

from msgspec import DecodeError, Raw, Struct
from msgspec.msgpack import Decoder, encode

from mensh_protocol.game.events import PublicEvent, Unknown
from mensh_protocol.game.moves import Move
from mensh_protocol.wire import topics
from mensh_protocol.wire.crypto import (
    KEY_BYTES,
    Channel,
    Identity,
    InvalidMessage,
    id_of,
    seal,
    unseal,
    verify,
)
from mensh_protocol.wire.messages import Advert, Batch, ClientMessage, ServerMessage

MAX_LETTER = 4096
"""Bytes in a message to a server."""
MAX_MESSAGE = 65_536
"""Bytes in a message from a server."""

T = TypeVar("T")


class _Signed(Struct):
    """`body` is MessagePack in place, or sealed bytes at a table with a password."""

    body: Raw
    signature: bytes
    locked: bool = False


class _Typed(Struct):
    type: str


_EVENT_TYPES = {event.__struct_config__.tag for event in get_args(PublicEvent)}

_signed = Decoder(_Signed)
_typed = Decoder(_Typed)
_bytes = Decoder(bytes)
_raws = Decoder(list[Raw])
_batch = Decoder(Batch)
_advert = Decoder(Advert)
_events = Decoder(list[PublicEvent])
_event: Decoder[PublicEvent] = Decoder(PublicEvent)
_move: Decoder[Move] = Decoder(Move)
_letter: Decoder[ClientMessage] = Decoder(ClientMessage)
_reply: Decoder[ServerMessage] = Decoder(ServerMessage)


def pack(value: Move | Sequence[PublicEvent]) -> Raw:
    return Raw(encode(value))


def unpack_move(raw: Raw) -> Move:
    return _decode(_move, raw)


def unpack_events(raw: Raw | bytes) -> list[PublicEvent]:
    try:
        return _decode(_events, raw)
    except InvalidMessage:
        return [
            _decode(_event, item) if _decode(_typed, item).type in _EVENT_TYPES else Unknown()
            for item in _decode(_raws, raw)
        ]


def seal_letter(sender: Identity, channel: Channel, letter: ClientMessage) -> bytes:
    return sender.key + seal(channel.outgoing, encode(letter))


def sender_key(player: str, payload: bytes) -> bytes:
    """The key that a letter claims to be from, if that is the key of this player."""
    key = payload[:KEY_BYTES]
    if len(payload) > MAX_LETTER or len(key) < KEY_BYTES or id_of(key) != player:
        raise InvalidMessage("not a letter from that player")
    return key


def open_letter(channel: Channel, payload: bytes) -> ClientMessage:
    return _decode(_letter, unseal(channel.incoming, payload[KEY_BYTES:]))


def seal_reply(channel: Channel, reply: ServerMessage) -> bytes:
    return seal(channel.outgoing, encode(reply))


def open_reply(channel: Channel, payload: bytes) -> ServerMessage:
    return _decode(_reply, unseal(channel.incoming, _within_limit(payload)))


def sign_batch(server: Identity, topic: str, batch: Batch, table_key: bytes | None) -> bytes:
    body = seal(table_key, encode(batch)) if table_key else batch
    return _sign(server, topic, body, locked=bool(table_key))


def open_batch(server_key: bytes, topic: str, payload: bytes, table_key: bytes | None) -> Batch:
    signed = _decode(_signed, _within_limit(payload))
    _verify(server_key, topic, signed)
    if not signed.locked:
        return _decode(_batch, signed.body)
    if table_key is None:
        raise InvalidMessage("the table is locked")
    return _decode(_batch, unseal(table_key, _decode(_bytes, signed.body)))


def sign_advert(server: Identity, advert: Advert) -> bytes:
    return _sign(server, topics.advert(server.id), advert)


def open_advert(topic: str, payload: bytes) -> Advert:
    signed = _decode(_signed, _within_limit(payload))
    advert = _decode(_advert, signed.body)
    if topic != topics.advert(id_of(advert.key)):
        raise InvalidMessage("an advert on another server's topic")
    _verify(advert.key, topic, signed)
    return advert


def _sign(server: Identity, topic: str, body: object, locked: bool = False) -> bytes:
    packed = encode(body)
    return encode(_Signed(Raw(packed), server.sign(_covered(topic, packed)), locked))


def _verify(key: bytes, topic: str, signed: _Signed) -> None:
    verify(key, _covered(topic, bytes(signed.body)), signed.signature)


def _covered(topic: str, body: bytes) -> bytes:
    return topic.encode() + b"\0" + body


def _within_limit(payload: bytes) -> bytes:
    if len(payload) > MAX_MESSAGE:
        raise InvalidMessage("too large")
    return payload


def _decode(decoder: Decoder[T], data: Any) -> T:
    try:
        return decoder.decode(data)
    except (DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise InvalidMessage(str(error)) from None
