"""The released name of `python -m scripts.screenshots`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("scripts.screenshots", run_name="__main__")
