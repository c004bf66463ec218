"""A sitting at a table, apart from how it looks. No widgets, and the time is handed in."""
