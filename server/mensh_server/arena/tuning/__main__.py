"""`python -m mensh_server.arena.tuning`: tune the expert from nothing, and save its weights."""

import sys
from pathlib import Path

from mensh_server.arena.cli import INTERRUPTED, MAX_JOBS, Parser, whole_number
from mensh_server.arena.cores import all_cores
from mensh_server.arena.tuning.practice import Practice
from mensh_server.arena.tuning.weights_file import UNTUNED, source_of
from mensh_server.bots.expert import weights as shipped
from mensh_server.bots.expert.judge import Weights

TABLE_SIZES = {"DUEL": (2,), "CROWD": (3, 4, 4, 5)}


def tune(name: str, generations: int, rounds: int, seed: int, jobs: int) -> Weights:
    weights, sizes = UNTUNED, TABLE_SIZES[name]
    for generation in range(1, generations + 1):
        print(f"{name.lower()}: generation {generation} of {generations}", flush=True)
        practice = Practice(weights, sizes, f"tuning {seed} {name} {generation}")
        weights = practice.improved(rounds, jobs)
    return weights


def main() -> int:
    parser = Parser(prog="python -m mensh_server.arena.tuning", description=__doc__)
    add = parser.add_argument
    add("--generations", type=whole_number(1000), default=6, metavar="N", help="default: 6")
    add("--rounds", type=whole_number(100_000), default=3000, metavar="N", help="in a generation")
    add("--seed", type=int, default=1, metavar="N", help="its deals are never the arena's")
    add("--jobs", type=whole_number(MAX_JOBS), default=all_cores(), metavar="N")
    add("--out", type=Path, default=shipped.__file__, metavar="FILE", help="default: in place")
    args = parser.parse_args()
    draft = args.out.with_name(f"{args.out.name}.new")
    try:
        # A folder that cannot be written to should fail now, and not after the work.
        draft.touch()
        try:
            plan = args.generations, args.rounds, args.seed, args.jobs
            tables = {name: tune(name, *plan) for name in TABLE_SIZES}
            draft.write_text(source_of(tables), encoding="utf-8")
            draft.replace(args.out)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        print(f"Cannot write {args.out}: {error.strerror}.", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED
    print(f"Wrote {args.out}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
