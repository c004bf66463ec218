"""What the benchmarks share: a row of their table, its statistics, and the builds to compare."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.compat.release import unpack_release
from tests.processes import TODAY, Lab


class Row(NamedTuple):
    measure: str
    figure: str
    baseline: str = ""
    ratio: str = ""

    @classmethod
    def beside_release(cls, measure, today, release):
        """Returns the row that compares two lists of times, in seconds."""
        return cls(measure, spread(today), f"release: {spread(release)}", ratio(today, release))


def percentile(samples, share):
    return sorted(samples)[min(len(samples) - 1, int(share * len(samples)))]


def median(samples):
    return percentile(samples, 0.5)


def ms(seconds):
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def spread(samples, share=0.99):
    return f"{ms(median(samples))}, p{share * 100:.0f} {ms(percentile(samples, share))}"


def ratio(samples, baseline):
    return f"{median(samples) / median(baseline):.2f}×"


def cpu_seconds(pid):
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


@functools.cache
def release():
    """Returns the first release as a `Build`. It is unpacked once, and removed at exit."""
    folder = Path(tempfile.mkdtemp(prefix="mensh-release-"))
    atexit.register(shutil.rmtree, folder)
    return unpack_release(folder)


def builds():
    return {"today": TODAY, "release": release()}


def fresh_lab(parent):
    """Returns a lab with a port and a folder of its own, inside another's folder."""
    return Lab(tempfile.mkdtemp(dir=parent.folder))
