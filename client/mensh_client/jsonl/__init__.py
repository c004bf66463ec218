"""`--json`: the game as JSON Lines, for outside programs. docs/json-lines.md is the contract."""
