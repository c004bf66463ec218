"""The screens around the table: home, review, history, standings and settings."""
