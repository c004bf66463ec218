"""Reviews a finished round with the expert's evaluator. Does no I/O and writes no sentences."""
