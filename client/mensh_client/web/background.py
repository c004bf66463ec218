"""The detached gateway that `invite_phones` starts. Its arguments are a data folder and a host."""

import asyncio
import contextlib
import os
import sys
import time
from pathlib import Path

import msgspec
from aiohttp import web

from mensh_client.options import ClientOptions
from mensh_client.web.gateway import Gateway, stop_signal
from mensh_client.web.invite import FIRST_PORT, READY_LINE, GatewayState, PhoneInvitation
from mensh_protocol.support.commandline import prepare_process, run_async, shorten_collections
from mensh_protocol.support.crash import crashes_reported
from mensh_protocol.support.errors import Problem

PORTS_TO_TRY = 40
MAX_INVITATIONS = 50
IDLE_EXIT_SECONDS = 600.0
CHECK_SECONDS = 2.0


class BackgroundGateway:
    def __init__(self, data_dir: Path) -> None:
        self._data_dir = data_dir
        self._state = GatewayState.read(data_dir)
        self._last_needed = time.monotonic()
        # An invitation pins the key of a server that its sender has already accepted.
        self._gateway = Gateway(ClientOptions(data_dir=data_dir, trust_new_key=True))
        self._gateway.invitations = {known.code: known for known in self._state.invitations}
        self._gateway.app.router.add_post("/invitations", self._accept_invitation)

    async def run(self, host: str) -> None:
        """Serves until nobody needs it or its file is deleted. Raises Problem if it cannot."""
        stopped = stop_signal()
        # The last port comes first, since open pages are trying to reconnect to it.
        ports = (self._state.port, *range(FIRST_PORT, FIRST_PORT + PORTS_TO_TRY))
        async with self._gateway.listening(host, *ports) as port:
            self._state.port, self._state.pid = port, os.getpid()
            self._state.write(self._data_dir)
            shorten_collections()
            print(READY_LINE, flush=True)
            while not stopped.is_set() and self._is_needed():
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(stopped.wait(), CHECK_SECONDS)

    def _is_needed(self) -> bool:
        if len(self._gateway.guests):
            self._last_needed = time.monotonic()
        is_idle = time.monotonic() - self._last_needed > IDLE_EXIT_SECONDS
        return not is_idle and GatewayState.path_in(self._data_dir).exists()

    async def _accept_invitation(self, request: web.Request) -> web.Response:
        message = self._state.unseal(await request.read())
        try:
            invitation = msgspec.json.decode(message or b"", type=PhoneInvitation)
        except msgspec.DecodeError:
            raise web.HTTPForbidden() from None
        self._last_needed = time.monotonic()
        invitations = self._gateway.invitations
        if invitations.get(invitation.code) != invitation:
            invitations[invitation.code] = invitation
            if len(invitations) > MAX_INVITATIONS:
                del invitations[next(iter(invitations))]
            self._state.invitations = [i for i in invitations.values() if not i.broker_password]
            # Without the file, invitations only fail to outlive this process.
            with contextlib.suppress(Problem):
                self._state.write(self._data_dir)
        return web.Response(body=self._state.seal(invitation.code.encode()))


def main() -> None:
    prepare_process()
    data_dir, host = sys.argv[1:]
    with crashes_reported("mensh-client", Path(data_dir)):
        run_async(BackgroundGateway(Path(data_dir)).run(host))


if __name__ == "__main__":
    main()
