"""Tables and the lobby, driven by messages and by a clock that is handed in. No I/O."""
