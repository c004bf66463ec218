"""The page's files, held in memory and compressed once, and the QR codes that it shows."""

import gzip
import io
from functools import lru_cache
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template

import msgspec
import segno
from aiohttp import web

from mensh_client.i18n.translator import Language
from mensh_client.web.labels import labels_in

MAX_QR_TEXT = 200

_FOLDER = Path(__file__).with_name("static")
# Windows takes these from its registry, where `.js` is sometimes plain text.
_CONTENT_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class PageFiles:
    def __init__(self) -> None:
        self._template = Template((_FOLDER / "index.html").read_text("utf-8"))
        paths = sorted(path for path in _FOLDER.iterdir() if path.suffix in _CONTENT_TYPES)
        self._plain = {path.name: path.read_bytes() for path in paths}
        self._packed = {name: gzip.compress(data) for name, data in self._plain.items()}
        whole = self._template.template.encode() + b"".join(self._plain.values())
        self.build = sha256(whole).hexdigest()[:12]
        """Changes whenever a file does. It is part of their URLs, so browsers can keep them."""

    def html(self, language: Language, notice: str = "") -> str:
        """Returns the page. With a `notice` it shows that, and does not connect."""
        labels = labels_in(language)
        scripts = (name for name in self._plain if name.endswith(".js"))
        preloads = (f'<link rel="modulepreload" href="static/{self.build}/{n}" />' for n in scripts)
        return self._template.substitute(
            language=language,
            build=self.build,
            preloads="".join(preloads),
            title=escape(labels.title),
            needs_scripts=escape(labels.needs_scripts),
            notice=escape(notice),
            labels=escape(msgspec.json.encode(labels).decode()),
        )

    async def static_file(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if request.match_info["build"] != self.build or name not in self._plain:
            raise web.HTTPNotFound()
        headers = {"Cache-Control": "max-age=31536000, immutable", "Vary": "Accept-Encoding"}
        is_packed = "gzip" in request.headers.get("Accept-Encoding", "")
        return web.Response(
            body=(self._packed if is_packed else self._plain)[name],
            content_type=_CONTENT_TYPES[Path(name).suffix],
            charset="utf-8",
            headers=headers | ({"Content-Encoding": "gzip"} if is_packed else {}),
        )


async def qr_image(request: web.Request) -> web.Response:
    text = request.query.get("text", "")
    if not 0 < len(text) <= MAX_QR_TEXT or not text.isprintable():
        raise web.HTTPBadRequest()
    headers = {"Cache-Control": "max-age=86400"}
    return web.Response(body=_qr_svg(text), content_type="image/svg+xml", headers=headers)


@lru_cache(maxsize=16)
def _qr_svg(text: str) -> bytes:
    image = io.BytesIO()
    segno.make_qr(text).save(image, kind="svg", omitsize=True, light="white")
    return image.getvalue()
