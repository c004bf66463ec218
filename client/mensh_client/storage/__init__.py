"""What the client keeps on disk: settings, replays and results."""
