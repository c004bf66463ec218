"""The expert: what it believes, how it rates a position, and how far it looks ahead."""
