"""Identities, signatures and encryption: the only protection on a broker that anyone may use."""

from hashlib import sha256

from nacl import bindings as sodium
from nacl.exceptions import CryptoError
from nacl.utils import random

KEY_BYTES = 32
PADDING = 128
"""A sealed message is a whole number of these blocks, so its length says little."""

_NONCE_BYTES = sodium.crypto_secretbox_NONCEBYTES


class InvalidMessage(Exception):
    """A message that is malformed, too large, forged or meant for somebody else."""


def id_of(key: bytes) -> str:
    """Return the id of the player or server that has this public key."""
    return sha256(key).hexdigest()[:24]


class Identity:
    """An Ed25519 key pair. It signs, and converted to X25519 it agrees on keys for sealing."""

    def __init__(self, seed: bytes) -> None:
        self.key, self._secret = sodium.crypto_sign_seed_keypair(seed)
        self.id = id_of(self.key)

    def sign(self, message: bytes) -> bytes:
        return sodium.crypto_sign(message, self._secret)[: sodium.crypto_sign_BYTES]

    def shared_secret(self, other_key: bytes) -> bytes:
        """Return what only this identity and that key's owner can compute.

        Raises InvalidMessage if `other_key` is not a valid public key.
        """
        try:
            return sodium.crypto_box_beforenm(
                sodium.crypto_sign_ed25519_pk_to_curve25519(other_key),
                sodium.crypto_sign_ed25519_sk_to_curve25519(self._secret),
            )
        except CryptoError as error:
            raise InvalidMessage(str(error)) from None


def verify(key: bytes, message: bytes, signature: bytes) -> None:
    """Raise InvalidMessage unless the owner of the key signed the message."""
    if len(key) != KEY_BYTES or len(signature) != sodium.crypto_sign_BYTES:
        raise InvalidMessage("not a key and a signature")
    try:
        sodium.crypto_sign_open(signature + message, key)
    except CryptoError as error:
        raise InvalidMessage(str(error)) from None


def seal(key: bytes, message: bytes) -> bytes:
    """Pad and encrypt a message. Returns a random nonce followed by the secret box."""
    padded = message + b"\x80" + bytes(-(len(message) + 1) % PADDING)
    nonce = random(_NONCE_BYTES)
    return nonce + sodium.crypto_secretbox_easy(padded, nonce, key)


def unseal(key: bytes, sealed: bytes) -> bytes:
    """Return the message, or raise InvalidMessage if it was not sealed under this key."""
    try:
        padded = sodium.crypto_secretbox_open_easy(
            sealed[_NONCE_BYTES:], sealed[:_NONCE_BYTES], key
        )
    except CryptoError as error:
        raise InvalidMessage(str(error)) from None
    return padded.rstrip(b"\0")[:-1]


class Channel:
    """The keys between two identities: one for each direction, so that nothing can be reflected."""

    __slots__ = ("incoming", "outgoing")

    def __init__(self, me: Identity, other_key: bytes) -> None:
        secret = me.shared_secret(other_key)
        self.outgoing = sha256(b"mensh channel 1" + secret + me.key).digest()
        self.incoming = sha256(b"mensh channel 1" + secret + other_key).digest()
