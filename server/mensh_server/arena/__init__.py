"""Plays bots and external programs against each other, on a simulated clock."""
