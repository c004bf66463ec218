"""Keeps an identity's secret key in a file that only its owner can read."""

import secrets
from pathlib import Path
from typing import Literal

import msgspec

from mensh_protocol.game.moves import Hex32
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import read_text, write_private
from mensh_protocol.wire.crypto import KEY_BYTES, Identity


class _KeyFile(msgspec.Struct):
    version: Literal[1]
    seed: Hex32


def identity_in(path: Path) -> Identity:
    """Returns the identity in that file, which is made on first use.

    Raises Problem if the file cannot be read or written. A damaged file is never replaced.
    """
    if not path.exists():
        fresh = _KeyFile(1, secrets.token_hex(KEY_BYTES))
        write_private(path, msgspec.json.encode(fresh) + b"\n", replace=False)
    try:
        return Identity(bytes.fromhex(msgspec.json.decode(read_text(path), type=_KeyFile).seed))
    except (msgspec.DecodeError, RecursionError):
        template = N_(
            "The key in {path} is damaged or from a newer mensh; "
            "restore the file, or move it away to get a new key."
        )
        raise Problem(template, path=path) from None
