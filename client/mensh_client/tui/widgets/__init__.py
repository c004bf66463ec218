"""The widgets. Each shows one part of the view, and posts `Requested` for a choice."""
