"""All that the game says to a person, in their language."""
