"""One player's side of the protocol: bytes and time go in, news and bytes come out. No I/O."""
