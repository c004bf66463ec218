"""Topics, messages and the cryptography around them. No I/O."""
