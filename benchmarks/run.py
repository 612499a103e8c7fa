"""Time everything beside its peer or baseline, and print Markdown tables.

python benchmarks/run.py [AREA ...]
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

AREAS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def figure(value):
    return f"{float(f'{value:.2g}'):,.0f}" if value >= 10 else f"{value:.2g}"


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size or unit == "µs":
            return f"{figure(seconds / size)} {unit}"
    return None


def report(area):
    print(f"\n## {area.capitalize()}\n\n| Job | Ours | Baseline | Theirs | Ratio | Target | Note |")
    print("|---|--:|---|--:|--:|--:|---|")
    for row in import_module(f"bench_{area}").run():
        ratio = row.theirs and row.theirs / row.ours
        target = f"{row.target:,.4g}{'' if ratio >= row.target else ', missed'}" if row.target else ""
        compared = [duration(row.theirs), figure(ratio)] if ratio else ["", ""]
        cells = [row.job, duration(row.ours), row.baseline, *compared, target, row.note]
        print(f"| {' | '.join(cell.replace('|', chr(92) + '|') for cell in cells)} |", flush=True)


if __name__ == "__main__":
    chosen = sys.argv[1:] or AREAS
    if unknown := set(chosen).difference(AREAS):
        sys.exit(f"unknown area {min(unknown)!r}; choose from {', '.join(AREAS)}")
    if len(chosen) == 1:
        report(chosen[0])
    else:  # a process for each, so that none is warmed up by another
        sys.exit(max(subprocess.run([sys.executable, __file__, area]).returncode for area in chosen))
