"""Short staged rounds that teach the game, played by the real dealer."""
