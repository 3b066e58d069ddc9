"""The races, and their results as a Markdown table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

from contenders import Run


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str
    value: Callable[[Run], float]
    more_is_better: bool = False


@dataclass(frozen=True)
class Race:
    measures: list[Measure]
    cold: bool = False
    turntable: bool = False


RACES = {
    "warm": Race(
        [
            Measure("Start to PNG, warm caches", "s", lambda run: run.seconds),
            Measure("Peak memory", "MB", lambda run: run.megabytes),
        ]
    ),
    "cold": Race([Measure("Start to PNG, empty caches", "s", lambda run: run.seconds)], cold=True),
    "turntable": Race(
        [
            Measure("Turntable, a PNG a frame", "fps", lambda run: run.steady_fps, more_is_better=True),
            Measure("Turntable, start to last PNG", "s", lambda run: run.seconds),
        ],
        turntable=True,
    ),
}


@dataclass
class Results:
    """Of one race on one scene, by contender. One that failed once has no runs."""

    runs: dict[str, list[Run]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


def row(cells: list[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def heading(names: list[str]) -> str:
    """Tripod is the first name, here and below."""
    titles = ["Scene", "Measure", *names, *(["Lead over the best peer"] if names[1:] else [])]
    return row(titles) + "\n" + row(["---"] * len(titles))


def figure(value: float) -> str:
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def lead(measure: Measure, medians: dict[str, float], ours: str) -> str:
    """Above 1x, Tripod is ahead."""
    ratios = {
        name: medians[ours] / value if measure.more_is_better else value / medians[ours]
        for name, value in medians.items()
        if name != ours and ours in medians
    }
    best = min(ratios, key=lambda name: ratios[name], default=None)
    return "" if best is None else f"**{ratios[best]:.2f}x** ({best})"


def result_row(scene: str, measure: Measure, results: Results, names: list[str]) -> str:
    medians = {name: median(map(measure.value, runs)) for name, runs in results.runs.items()}
    cells = dict.fromkeys(results.failures, "failed")
    cells |= {name: f"{figure(value)} {measure.unit}" for name, value in medians.items()}
    comparison = [lead(measure, medians, names[0])] if names[1:] else []
    return row([scene, measure.title, *(cells.get(name, "") for name in names), *comparison])
