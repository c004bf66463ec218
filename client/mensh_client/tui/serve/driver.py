"""Textual's driver for a browser, made to end with the site."""

from textual.drivers.web_driver import WebDriver
from textual.messages import ExitApp


class GuestDriver(WebDriver):
    def run_input_thread(self) -> None:
        """The input ends if the site is killed; a guest left running would block their seat."""
        super().run_input_thread()
        if not self.exit_event.is_set():
            self._app.post_message(ExitApp())
