"""One player at one table: the cards, the lobby, the prompt and the log."""
