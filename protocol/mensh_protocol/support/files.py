"""Reading what a person may have saved, and writing what must not be half written."""

import codecs
import errno
import os
import tempfile
from pathlib import Path

from mensh_protocol.support.errors import N_, Problem

MAX_TEXT_BYTES = 1_000_000


def default_data_dir() -> Path:
    from platformdirs import user_data_path

    return user_data_path("mensh", appauthor=False)


def cause_of(error: Exception) -> str:
    if isinstance(error, FileExistsError):
        # It comes only from making a folder where a file is.
        return os.strerror(errno.ENOTDIR)
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text with plain line ends, from UTF-8 or UTF-16, with or without a byte order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        template = N_("Cannot read {path}: {cause}.")
        raise Problem(template, path=path, cause=cause_of(error)) from None
    if len(data) > limit:
        raise Problem(N_("{path} is larger than {limit} bytes."), path=path, limit=limit)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        template = N_("{path}, line {line}: this is not UTF-8 text; save the file as UTF-8.")
        raise Problem(template, path=path, line=data.count(b"\n", 0, error.start) + 1) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def write_private(path: Path, data: bytes, *, replace: bool = True) -> None:
    """Write all or nothing, for the owner's eyes only. Without `replace` an older file stays."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=".new-")
        draft = Path(name)
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            if replace or not path.exists():
                draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        template = N_("Cannot write {path}: {cause}.")
        raise Problem(template, path=path, cause=cause_of(error)) from None
