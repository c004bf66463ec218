"""The headless server: it deals, judges and keeps the journal."""
