"""Pictures of cards and of the table, drawn cell by cell."""
