"""`make bench`: every figure in docs/performance.md. Name some parts to run only those."""

import argparse
import resource
import tempfile

from benchmarks import ageing, fairness, latency, load, screen
from benchmarks.figures import Row
from tests.processes import Lab


def on(broker, measure, *args):
    def part(lab):
        if broker == "Mosquitto":
            lab.mosquitto()
        return measure(lab, broker, *args)

    return part


PARTS = {
    "latency": [on("Mosquitto", latency.measure), on("built-in", latency.measure)],
    "screen": [
        screen.launch,
        screen.paint,
        on("Mosquitto", screen.idle),
        on("built-in", screen.idle),
    ],
    "load": [
        *(on("Mosquitto", load.measure, tables) for tables in (20, 100, 200, 500, 750, 1000)),
        *(on("built-in", load.measure, tables) for tables in (20, 100, 200)),
    ],
    "traffic": [load.traffic],
    "memory": [on("Mosquitto", lambda lab, _: load.memory(lab)), ageing.measure],
    "fairness": [fairness.races, fairness.recovery],
}


def show(row):
    print(
        f"| {row.measure:<48} | {row.figure:<24} | {row.baseline:<24} | {row.ratio:<5} |",
        flush=True,
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), type=PARTS.__getitem__)
    chosen = parser.parse_args().parts or PARTS.values()
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    show(Row(*Row._fields))
    show(Row(*["---"] * len(Row._fields)))
    for measure in (measure for part in chosen for measure in part):
        with tempfile.TemporaryDirectory() as folder, Lab(folder) as lab:
            for row in measure(lab):
                show(row)
