"""Finding the expert's weights from the rounds that it plays. Run this package to tune."""
