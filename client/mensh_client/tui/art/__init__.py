"""Cells, colours and cards: what every picture is drawn with."""
