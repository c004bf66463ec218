"""Functions from state to a canvas. No widgets."""
