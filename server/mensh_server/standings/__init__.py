"""The league: ratings, their file, and the codes that link one person's devices."""
