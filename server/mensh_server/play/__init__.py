"""One table, driven by moves and by a clock that is handed in. No I/O."""
