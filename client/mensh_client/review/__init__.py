"""After the round: replays, coaching and statistics."""
