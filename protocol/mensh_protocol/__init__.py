"""What the server and the client share: the game, the wire and the link."""
