"""Computer players. A bot is told what its seat is told, and nothing else. No I/O."""
