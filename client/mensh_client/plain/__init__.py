"""Plain mode: the presenter's view as lines of text, and typed commands as intents."""
