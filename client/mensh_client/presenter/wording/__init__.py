"""The sentences that name things and tell what happened, in a given language."""
