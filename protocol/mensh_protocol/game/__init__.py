"""The rules. No I/O, no clock, and no randomness but what is handed in."""
