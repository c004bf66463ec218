"""What thousands of finished rounds leave behind, in memory and in the journal."""

import gc
import shutil
import sys
import time
from enum import Enum
from types import FunctionType, MethodType, ModuleType

from benchmarks.figures import Row, median, ms, ratio
from mensh_server.storage.journal import FILE_NAME, Journal
from tests.simulation.scenes import play_out, seated
from tests.simulation.world import World

RESTARTS = 9


def measure(lab):
    lab.mosquitto()
    sizes, folder = {}, lab.folder / "ageing"
    folder.mkdir()
    with Journal(folder / FILE_NAME) as journal:
        world, *players = seated(2, World(pace=0, journal=journal))
        for played in range(1, 10_001):
            world.deal(*players), play_out(world, *players)
            for kept in (world.tap, world.log, *(player.reported for player in players)):
                kept.clear()
            if played in (100, 1000, 10_000):
                sizes[played] = _deep_size(world.table())
                shutil.copytree(folder, lab.folder / str(played))
    kilobytes = {played: f"{size / 1000:.0f} kB" for played, size in sizes.items()}
    yield Row(
        "a table's objects after 1,000 and 10,000 rounds",
        f"{kilobytes[1000]}, {kilobytes[10_000]}",
        f"after 100: {kilobytes[100]}",
    )
    times = {"1000": [], "10000": []}
    for name in [*times] * RESTARTS:
        began = time.perf_counter()
        server = lab.server(name=name)
        times[name].append(time.perf_counter() - began)
        assert "resumed from the journal: 1" in server.output
        server.kill()
    old, young = times["10000"], times["1000"]
    yield Row(
        "restart after 10,000 rounds",
        ms(median(old)),
        f"1,000: {ms(median(young))}",
        ratio(old, young),
    )


def _deep_size(root):
    seen, waiting, size = set(), [root], 0
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or isinstance(
            thing, type | ModuleType | FunctionType | MethodType | Enum
        ):
            continue
        seen.add(id(thing))
        size += sys.getsizeof(thing)
        waiting += gc.get_referents(thing)
        waiting += [getattr(thing, field) for field in getattr(thing, "__struct_fields__", ())]
    return size
