"""`python -m tests.simulation --rounds 10000`: many storms, on all cores."""

import argparse
from collections import Counter
from functools import partial
from multiprocessing import Pool

from tests.simulation.storm import weather_a_storm

ROUNDS_A_STORM = 10

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1000)
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.rounds // ROUNDS_A_STORM)
    mishaps = Counter()
    with Pool() as pool:
        storms = pool.imap(partial(weather_a_storm, rounds=ROUNDS_A_STORM), seeds)
        for done, survived in enumerate(storms, 1):
            mishaps += survived
            print(f"\r{done * ROUNDS_A_STORM} rounds", end="", flush=True)
    print(f"; every client ended with the server's table. Outages survived: {dict(mishaps)}")
