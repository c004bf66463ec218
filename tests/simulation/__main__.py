"""`python -m tests.simulation --rounds 10000`: many runs under faults, on all cores."""

import argparse
from collections import Counter
from functools import partial
from multiprocessing import Pool

from tests.simulation.soak import soak

ROUNDS_A_RUN = 10

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1000)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.rounds // ROUNDS_A_RUN)
    faults = Counter()
    with Pool() as pool:
        runs = pool.imap(partial(soak, rounds=ROUNDS_A_RUN), seeds)
        for done, survived in enumerate(runs, 1):
            faults += survived
            print(f"\r{done * ROUNDS_A_RUN} rounds", end="", flush=True)
    print(f"; every client ended with the server's table. Faults survived: {dict(faults)}")
