"""Finding, trusting, starting and joining servers."""
