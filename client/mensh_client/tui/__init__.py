"""The terminal client: a Textual app that draws the view and turns input into intents."""
