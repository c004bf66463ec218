"""The Textual screens: they hand keys and clicks to `play`, and show what `views` draw."""
