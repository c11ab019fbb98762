"""Draws the medians that `heirloom-eval speed scale` saved. Needs matplotlib.

python scripts/plot_latency.py target/eval-cache/latency.tsv latency.svg
"""

import csv
import sys
from collections import defaultdict

import matplotlib.pyplot as plt


def main() -> None:
    lines: dict[str, list[tuple[int, float]]] = defaultdict(list)
    with open(sys.argv[1], encoding="utf-8") as table:
        for name, size, milliseconds in csv.reader(table, delimiter="\t"):
            lines[name].append((int(size), float(milliseconds)))

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "heirloom", "font.family": "sans-serif"})
    figure, axes = plt.subplots(figsize=(7, 3.6), layout="constrained")
    for name, points in lines.items():
        axes.plot(*zip(*points, strict=True), marker="o", label=name)
    axes.set(xscale="log", xlabel="Messages in the space", ylabel="Median, ms", ylim=(0, None))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(sys.argv[2], metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
