"""The released name of `python -m scripts.catalogues`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("scripts.catalogues", run_name="__main__")
