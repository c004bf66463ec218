"""The released name of `python -m benchmarks.bot_timing`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("benchmarks.bot_timing", run_name="__main__")
