"""What a player sees and can do, for any front end. Does no I/O."""
