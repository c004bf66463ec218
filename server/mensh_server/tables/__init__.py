"""The server's side of the protocol: who is at which table, and what is saved and sent. No I/O."""
