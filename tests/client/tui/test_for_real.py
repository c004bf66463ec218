"""The screen against real server processes: in this process, and in a real browser."""

import contextlib
import socket
from types import SimpleNamespace

import aiohttp
import psutil
import pytest
from playwright.sync_api import sync_playwright

from mensh_client.connect.connector import Connector
from mensh_client.storage.settings import SettingsFile
from mensh_client.tui.app import MenshApp
from mensh_client.tui.play.keys import card_keys
from mensh_client.tui.screens.table import TableScreen
from mensh_client.tui.serve import site
from mensh_protocol.game import moves as mv
from tests.client.tui.fakes import Clock
from tests.client.tui.player import Player, options_for
from tests.processes import PATIENCE, Lab, command, eventually, free_port, tool


async def test_a_round_against_bots_by_keys(tmp_path):
    client_options, clock = options_for(tmp_path, bots=2, pace=0.0), Clock()
    app = MenshApp(Connector(client_options, SettingsFile(tmp_path)), now=clock)
    async with app.run_test():
        me = Player(app, SimpleNamespace(clock=clock, wait=clock.wait), None)
        await me.until(lambda: isinstance(app.screen, TableScreen))
        sitting = app.screen.sitting
        while not sitting.checked:
            await me.until(lambda: sitting.checked or sitting.controls.owed)
            owed, targets = sitting.controls.owed, sorted(sitting.controls.targets())
            if mv.Knock() in owed and sitting.round.turns > 3:
                await me.press("k", "y")
            elif mv.Discard() in owed:
                await me.press("x")
            elif owed:
                await me.press(*card_keys(targets[0], sitting.seat) if targets else ["space"])
        await me.sees("Deal verified")
        await me.press("i")
        assert "1 round" in me.text


@pytest.fixture
def lab(tmp_path):
    with Lab(tmp_path) as lab:
        yield lab


def serving(lab, *flags):
    port = free_port()
    flags = ("--serve", port, "--data-dir", lab.folder / "site", *flags)
    process = lab.run(command("mensh-client"), *flags)
    process.expect("is ready at http://127.0.0.1")
    return process, f"http://127.0.0.1:{port}"


class Tab:
    """The page draws on a canvas, so what it shows is read from what it is sent."""

    def __init__(self, browser, url, locale="en-GB"):
        self.page = browser.new_context(locale=locale).new_page()
        self.shown, self.requests = "", []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._receive))
        self.page.goto(url)

    def _receive(self, frame):
        self.shown += frame.decode(errors="replace") if isinstance(frame, bytes) else ""

    def sees(self, text):
        eventually(lambda: self.page.wait_for_timeout(1) or text in self.shown)
        self.shown = ""

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)


def test_a_round_in_chromium_with_a_reload_and_a_namesake(lab):
    lab.server()
    taras = lab.client("Taras")
    _site, url = serving(lab, "--broker", lab.address)
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=tool("chromium"), args=flags)
        olena = Tab(browser, url)
        olena.sees("What is your name?")
        olena.press(*"Olena", "Enter")
        olena.sees("Taras is the host")

        namesake = Tab(browser, url, locale="uk-UA")
        namesake.sees("Як вас звати?")
        namesake.press(*"Olena", "Enter")
        namesake.sees("зайняте")
        namesake.page.close()

        taras.send({"do": "start"})
        olena.sees("Remember your two near cards")
        olena.press("Space")
        eventually(lambda: taras.of_type("turn"))
        olena.page.reload()
        olena.shown = ""
        olena.sees("Your turn: draw")
        olena.press("k", "y")
        assert taras.next("knocked")["seat"] == 1
        olena.sees("review")
        assert taras.of_type("ended")

        assert taras.of_type("players")[-1]["names"] == ["Taras", "Olena"]
        assert all(request.startswith((url, "data:")) for request in olena.requests)
        browser.close()


@pytest.mark.parametrize("ending", ["terminate", "kill"])
async def test_no_guests_process_outlives_the_site(lab, ending):
    process, url = serving(lab, "--tutorial")
    headers = {"Cookie": f"{site.COOKIE}={'a' * 64}"}
    async with (
        aiohttp.ClientSession(headers=headers) as session,
        session.ws_connect(url + "/ws", origin=url) as window,
    ):
        for junk in ("{", "[]", '["resize", {"width": 1e99}]', '["stdin", "\\ud800"]'):
            await window.send_str(junk)
        while b"Lesson 1" not in await window.receive_bytes(timeout=PATIENCE):
            pass
        guests = psutil.Process(process.popen.pid).children(recursive=True)
        getattr(process.popen, ending)()
        async for _last_words in window:
            pass
    assert guests
    eventually(lambda: not any(map(is_alive, guests)))
    assert "Traceback" not in process.output


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


async def test_the_site_lets_in_only_its_own_page_and_only_so_many(tmp_path, monkeypatch):
    runner = aiohttp.web.AppRunner(site.Site(options_for(tmp_path, tutorial=True)).app)
    await runner.setup()
    await aiohttp.web.TCPSite(runner, "127.0.0.1", port := free_port()).start()
    url = f"http://127.0.0.1:{port}"

    async def status(cookie, origin=url):
        headers = {"Cookie": f"{site.COOKIE}={cookie}", "Origin": origin}
        async with session.get(url + "/ws", headers=headers) as response:
            return response.status

    async with aiohttp.ClientSession() as session:
        assert await status("../keys") == await status("") == 403
        assert await status("a" * 64, origin="http://elsewhere.example") == 403
        monkeypatch.setattr(site, "MAX_WINDOWS", 0)
        assert await status("a" * 64) == 503
        async with session.get(url) as response:
            assert "Too many guests" in await response.text()
    await runner.cleanup()
    assert not (tmp_path / "guests").exists()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--stats"], "none of your files"),
        (["--bots", "1", "--password", "x"], "leave out --password"),
        (["--bots", "1"], "Cannot serve on 127.0.0.1"),
    ],
)
def test_what_cannot_be_served_is_said_in_a_sentence(lab, flags, cause):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = ["--serve", taken.getsockname()[1], "--data-dir", lab.folder, *flags]
        assert cause in lab.failure(command("mensh-client"), *flags)
