"""What a client or a server says that it supports. One that says nothing is the first release.

The game's features are in `game/features.py`. Those here are about messages alone, so a table
never requires them of a client.
"""

from mensh_protocol.game import features

SNAP_QUESTIONS = "snap_questions"
"""The client answers a `SnapQuestion`."""
STANDINGS = "standings"
"""The server answers a `Query`, and the client reads a `Rated`."""
ESCAPED_DOTS = "escaped_dots"
"""The server's broker cannot carry a dot in a topic, so table topics have `%2E` for it."""

SUPPORTED: frozenset[str] = frozenset({*features.SUPPORTED, SNAP_QUESTIONS, STANDINGS})
