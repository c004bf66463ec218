"""Identities, signatures and seals. The broker is an open room, so these are all the walls."""

from collections.abc import Callable
from hashlib import sha256

from nacl import bindings as sodium
from nacl.exceptions import CryptoError
from nacl.secret import SecretBox

KEY_BYTES = 32
PADDING = 128
"""A sealed message is a whole number of these blocks, so its length says little."""


class InvalidMessage(Exception):
    """A message that is malformed, too large, forged or meant for somebody else."""


def id_of(key: bytes) -> str:
    return sha256(key).hexdigest()[:24]


class Identity:
    """An Ed25519 key pair. Its X25519 twin does the sealing."""

    def __init__(self, seed: bytes) -> None:
        self.key, self._secret = sodium.crypto_sign_seed_keypair(seed)
        self.id = id_of(self.key)

    def sign(self, message: bytes) -> bytes:
        return sodium.crypto_sign(message, self._secret)[: sodium.crypto_sign_BYTES]

    def agree(self, other_key: bytes) -> bytes:
        """A secret that only this identity and the owner of that key can work out."""
        return _or_junk(
            lambda: sodium.crypto_box_beforenm(
                sodium.crypto_sign_ed25519_pk_to_curve25519(other_key),
                sodium.crypto_sign_ed25519_sk_to_curve25519(self._secret),
            )
        )


def verify(key: bytes, message: bytes, signature: bytes) -> None:
    if len(key) != KEY_BYTES or len(signature) != sodium.crypto_sign_BYTES:
        raise InvalidMessage("not a key and a signature")
    _or_junk(lambda: sodium.crypto_sign_open(signature + message, key))


def seal(key: bytes, message: bytes) -> bytes:
    marked = message + b"\x80"
    return bytes(SecretBox(key).encrypt(marked + bytes(-len(marked) % PADDING)))


def unseal(key: bytes, sealed: bytes) -> bytes:
    return _or_junk(lambda: SecretBox(key).decrypt(sealed)).rstrip(b"\0")[:-1]


class Channel:
    """Between two identities, with a key for each direction so that nothing can be reflected."""

    __slots__ = ("incoming", "outgoing")

    def __init__(self, me: Identity, other_key: bytes) -> None:
        secret = me.agree(other_key)
        self.outgoing = sha256(b"mensh channel 1" + secret + me.key).digest()
        self.incoming = sha256(b"mensh channel 1" + secret + other_key).digest()


def _or_junk(attempt: Callable[[], bytes]) -> bytes:
    try:
        return attempt()
    except CryptoError as error:
        raise InvalidMessage(str(error)) from None
