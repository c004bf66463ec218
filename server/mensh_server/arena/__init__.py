"""Bots and outside programs against each other, on a simulated clock."""
