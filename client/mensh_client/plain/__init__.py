"""The whole game as lines of text and typed commands, for screen readers."""
