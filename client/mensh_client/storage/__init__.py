"""What the client keeps on disk: settings, replays, results and score sheets."""
