"""The web server: a page that needs no internet, and a process of our own for each guest."""

import asyncio
import contextlib
import re
import secrets
import signal
from dataclasses import replace
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from typing import Any, cast
from urllib.parse import urlsplit

import textual_serve
from aiohttp import WSMsgType, web
from textual_serve.app_service import AppService
from textual_serve.download_manager import DownloadManager

from mensh_client.i18n.language import _, speak, spoken
from mensh_client.i18n.locales import language_of_locale
from mensh_client.i18n.translator import Language
from mensh_client.options import ClientOptions
from mensh_client.tui.serve import guest
from mensh_protocol.support.errors import N_, Problem
from mensh_protocol.support.files import cause_of
from mensh_protocol.transport.broker import is_loopback
from mensh_protocol.transport.discovery import lan_addresses

COOKIE = "mensh-guest"
COOKIE_SECONDS = 365 * 24 * 3600
MAX_WINDOWS = 24
MAX_GUESTS = 1000
MAX_COLUMNS, MAX_ROWS = 400, 150
MAX_MESSAGE = 16_384

_TOKEN = re.compile(r"[0-9a-f]{64}")
_POLICY = (
    "default-src 'none'; script-src 'self' 'nonce-{nonce}'; style-src 'self' 'unsafe-inline'; "
    "font-src 'self'; img-src data:; connect-src 'self'; frame-ancestors 'none'"
)


class _Window(AppService):
    """textual-serve's bridge to a process, told whose process it is."""

    def __init__(self, socket: web.WebSocketResponse, ticket: guest.Ticket) -> None:
        super().__init__(
            guest.command(),
            write_bytes=socket.send_bytes,
            write_str=socket.send_str,
            close=cast(Any, socket.close),
            download_manager=DownloadManager(),
        )
        self._ticket = ticket

    def _build_environment(self, width: int = 80, height: int = 24) -> dict[str, str]:
        environment = super()._build_environment(width, height)
        environment.pop("NO_COLOR", None)
        environment["TEXTUAL_DRIVER"] = "mensh_client.tui.serve.driver:GuestDriver"
        return environment | {guest.TICKET: self._ticket.encoded(), "PYTHONUTF8": "1"}


class Site:
    def __init__(self, client_options: ClientOptions) -> None:
        self._client_options = client_options
        self._guests = client_options.data_dir / "guests"
        self._page = Template(Path(__file__).with_name("page.html").read_text("utf-8"))
        self._sockets: set[web.WebSocketResponse] = set()
        self.app = web.Application()
        self.app.router.add_get("/", self._greet)
        self.app.router.add_get("/ws", self._play)
        self.app.router.add_static("/static", Path(textual_serve.__file__).with_name("static"))
        self.app.on_shutdown.append(self._see_everyone_out)

    async def run(self, host: str, port: int) -> None:
        runner = web.AppRunner(self.app, access_log=None)
        await runner.setup()
        stopped = asyncio.Event()
        with contextlib.suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stopped.set)
        try:
            try:
                await web.TCPSite(runner, host, port).start()
            except (OSError, UnicodeError) as error:
                template = N_("Cannot serve on {address} ({cause}); choose another with --serve.")
                raise Problem(template, address=f"{host}:{port}", cause=cause_of(error)) from None
            print(_ready_line(host, port), flush=True)
            await stopped.wait()
        finally:
            await runner.cleanup()

    async def _greet(self, request: web.Request) -> web.Response:
        token = request.cookies.get(COOKIE, "")
        token = token if _TOKEN.fullmatch(token) else secrets.token_hex(32)
        nonce, ours = secrets.token_hex(16), spoken()
        speak(self._client_options.language or _language_of(request))
        words = {
            "language": spoken(),
            "title": _("Low Five"),
            "ended": _("The game is closed in this window."),
            "again": _("Open it again"),
        }
        full = _("Too many guests are here. Try again later.")
        speak(ours)
        if not self._has_room_for(token):
            raise web.HTTPServiceUnavailable(text=full)
        page = self._page.substitute(
            {key: escape(text) for key, text in words.items()}, nonce=nonce
        )
        headers = {
            "Content-Security-Policy": _POLICY.format(nonce=nonce),
            "Cache-Control": "no-store",
        }
        response = web.Response(text=page, content_type="text/html", headers=headers)
        response.set_cookie(COOKIE, token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
        return response

    async def _play(self, request: web.Request) -> web.WebSocketResponse:
        token = request.cookies.get(COOKIE, "")
        is_our_page = urlsplit(request.headers.get("Origin", "")).netloc == request.host
        if not is_our_page or not _TOKEN.fullmatch(token):
            raise web.HTTPForbidden()
        if not self._has_room_for(token):
            raise web.HTTPServiceUnavailable()
        socket = web.WebSocketResponse(heartbeat=15, max_msg_size=MAX_MESSAGE)
        client_options = replace(self._client_options, data_dir=self._folder_of(token))
        window = _Window(socket, guest.Ticket(client_options, _language_of(request)))
        self._sockets.add(socket)
        try:
            await socket.prepare(request)
            await window.start(*_size(dict(request.query)))
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    with contextlib.suppress(ValueError, TypeError, RecursionError):
                        await _pass_on(message.json(), window)
        finally:
            await window.stop()
            self._sockets.discard(socket)
        return socket

    def _folder_of(self, token: str) -> Path:
        """The guest's keys and settings. The folder's name does not give the cookie away."""
        return self._guests / sha256(token.encode()).hexdigest()[:32]

    def _has_room_for(self, token: str) -> bool:
        is_known = self._folder_of(token).exists()
        has_folder = is_known or len(list(self._guests.glob("*"))) < MAX_GUESTS
        return has_folder and len(self._sockets) < MAX_WINDOWS

    async def _see_everyone_out(self, _app: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._sockets if socket.prepared))


async def _pass_on(envelope: object, window: _Window) -> None:
    """Keys and the window's size are all that a browser can send."""
    match envelope:
        case ["stdin", str(typed)]:
            await window.send_bytes(typed.encode())
        case ["resize", dict(size)]:
            await window.set_terminal_size(*_size(size))


def _size(asked: dict[str, Any]) -> tuple[int, int]:
    def side(name: str, usual: int, most: int) -> int:
        text = str(asked.get(name))
        return max(1, min(int(text[:6]), most)) if text.isdecimal() else usual

    return side("width", 80, MAX_COLUMNS), side("height", 24, MAX_ROWS)


def _language_of(request: web.Request) -> Language:
    wanted = request.headers.get("Accept-Language", "").split(",")
    return language_of_locale({"LANGUAGE": ":".join(tag.partition(";")[0] for tag in wanted)})


def _ready_line(host: str, port: int) -> str:
    shown = next(iter(lan_addresses()), host) if host in ("0.0.0.0", "::") else host
    url = f"http://[{shown}]:{port}" if ":" in shown else f"http://{shown}:{port}"
    if is_loopback(host):
        line = _("The game is ready at {url}, on this computer only. For guests: --serve {open}")
    else:
        line = _("The game is ready: guests open {url}")
    return line.format(url=url, open=f"0.0.0.0:{port}")
