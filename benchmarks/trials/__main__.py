"""Runs the trials that are named, or all of them."""

import sys

from benchmarks.trials import crowd, generated, kills, oversized, two_sites

TRIALS = {
    each.__name__.rpartition(".")[2]: each.run
    for each in (kills, crowd, generated, two_sites, oversized)
}

if unknown := set(sys.argv[1:]) - set(TRIALS):
    sys.exit(f"There is no trial {min(unknown)}. There are: {', '.join(TRIALS)}.")
failed = [name for name in sys.argv[1:] or TRIALS if not TRIALS[name]()]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
