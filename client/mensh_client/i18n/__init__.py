"""Languages: the translator that each player holds, and loading it."""
