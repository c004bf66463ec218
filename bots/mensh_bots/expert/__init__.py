"""The expert: card counting, a position evaluator and a short search. The coach uses them too."""
