"""The client: one session, and the screen, plain text or JSON Lines on top of it."""
