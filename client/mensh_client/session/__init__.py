"""The client's side of the protocol: bytes and time go in, events and bytes come out. No I/O."""
