"""The only module that touches Textual's private members, which is why its version is pinned.

It keeps an exception for the log file in place of Textual's traceback, and gives POSIX systems
a driver that survives any input and restores the terminal on every way out.
"""

import contextlib
import os
import select
import signal
import sys
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from textual import events
from textual._context import visible_screen_stack
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.keys import _character_to_key
from textual.strip import Strip
from textual.worker import WorkerFailed

from mensh_client.tui.terminal import InputDecoder, terminal_encoding
from mensh_client.tui.text import pin_cursor

if TYPE_CHECKING:
    from textual.message_pump import MessagePump

Result = TypeVar("Result")

_POLL_SECONDS = 0.1


def binding_name(key: str) -> str:
    """Returns the name under which Textual binds a key, such as `comma` for `,`."""
    return _character_to_key(key) if len(key) == 1 else key


class AdaptedApp(App[Result]):
    """An app that ends quietly on an exception, and leaves it in `crash`."""

    crash: BaseException | None = None

    def _handle_exception(self, error: Exception) -> None:
        self.crash = self.crash or (error.error if isinstance(error, WorkerFailed) else error)
        self.panic()

    def get_driver_class(self) -> type[Driver]:
        if sys.platform == "win32" or "TEXTUAL_DRIVER" in os.environ:
            return super().get_driver_class()
        return PosixDriver

    def screen_strips(self) -> list[Strip]:
        """Returns the lines that are on the screen, for tests and pictures."""
        with self._context():
            visible_screen_stack.set(self._background_screens)
            return self.screen._compositor.render_strips()

    def is_settled(self) -> bool:
        """Returns whether every message has been handled and every layout done."""
        nodes: list[MessagePump] = [self]
        nodes += [node for s in self.screen_stack for node in s.walk_children(with_self=True)]
        screen = self.screen
        is_laid_out = screen.is_mounted and not (screen._layout_required or screen._scroll_required)
        is_busy = any(node.message_queue_size or node._next_callbacks for node in nodes)
        return is_laid_out and not is_busy and not screen._callbacks


if sys.platform != "win32":
    from textual.drivers.linux_driver import LinuxDriver

    class _TerminalOutput:
        """Drops what a closed terminal refuses. Textual's writer would die, and block the app."""

        def __init__(self, file: TextIO, encoding: str) -> None:
            self._descriptor, self._encoding = file.fileno(), encoding
            self._pending: list[str] = []

        def write(self, text: str) -> None:
            self._pending.append(pin_cursor(text))

        def flush(self) -> None:
            data = "".join(self._pending).encode(self._encoding, "replace")
            self._pending.clear()
            with contextlib.suppress(OSError):
                while data:
                    select.select([], [self._descriptor], [])
                    with contextlib.suppress(BlockingIOError):
                        data = data[os.write(self._descriptor, data) :]

    class PosixDriver(LinuxDriver):
        """Textual's driver, with the locale's encoding and an orderly end on a signal."""

        def __init__(self, app: App[Any], **options: Any) -> None:
            super().__init__(app, **options)
            encoding = terminal_encoding(os.environ)
            # An ASCII locale is mostly a UTF-8 terminal that was not set up, so names can show.
            self._encoding = "utf-8" if encoding == "ascii" else encoding
            assert sys.__stderr__ is not None
            self._file = _TerminalOutput(sys.__stderr__, self._encoding)  # type: ignore[assignment]
            self._has_terminal = self._is_ending = False
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
                if signal.getsignal(number) is not signal.SIG_IGN:
                    signal.signal(number, self._on_signal)

        def start_application_mode(self) -> None:
            # A SIGCONT may come without a SIGTSTP, and must not save the raw mode as the usual one.
            if not self._has_terminal and not self._is_ending:
                self._has_terminal = True
                super().start_application_mode()  # type: ignore[no-untyped-call]
                self._has_terminal = self._key_thread is not None and self._key_thread.is_alive()

        def stop_application_mode(self) -> None:
            if self._has_terminal:
                super().stop_application_mode()
                self._has_terminal = False

        def disable_input(self) -> None:
            if self._has_terminal:
                super().disable_input()

        def write(self, data: str) -> None:
            if self._has_terminal:
                super().write(data)

        def close(self) -> None:
            if self._writer_thread and self._writer_thread.is_alive():
                super().close()

        def run_input_thread(self) -> None:
            decoder, parser = InputDecoder(self._encoding), XTermParser()
            while not self.exit_event.is_set():
                text = ""
                if not select.select([self.fileno], [], [], _POLL_SECONDS)[0]:
                    decoder.drop_unfinished()
                elif data := self._read():
                    text = decoder.feed(data)
                else:
                    self._end(signal.SIGHUP)
                    self.exit_event.wait()
                try:
                    messages = [*(parser.feed(text) if text else ()), *parser.tick()]
                except (ArithmeticError, ValueError):
                    # A sequence with an impossible number in it has ended the parser.
                    messages, parser = [], XTermParser()
                for message in messages:
                    if not isinstance(message, events.Resize) or 0 < message.size.area < 10**6:
                        self.process_message(message)

        def _read(self) -> bytes:
            """Returns the bytes that are waiting, or none if the terminal has gone."""
            try:
                return os.read(self.fileno, 4096)
            except OSError:
                return b""

        def _on_signal(self, number: int, _frame: object) -> None:
            """Ends the app in order. Once the terminal is restored, a second signal is fatal."""
            if self._is_ending and not self._has_terminal:
                signal.signal(number, signal.SIG_DFL)
                signal.raise_signal(number)
            self._end(number)

        def _end(self, signal_number: int) -> None:
            self._is_ending = True
            with contextlib.suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._app.exit, None, 128 + signal_number)
