"""A short staged round that teaches the game."""

from mensh_client.tutorial.connection import Tutorial
from mensh_client.tutorial.course import Lesson

__all__ = ["Lesson", "Tutorial"]
