"""Advice on a finished round. Does no I/O."""
