"""Comparing systems with and without knowledge, and writing the result as JSON or a plot."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from subevent.errors import InputError
from subevent.experiments.metrics import Gain
from subevent.files import replacing, write_json

SIZE = "train_documents"
"""The column that makes a table a learning curve."""
_PICTURES = (".png", ".svg", ".pdf")


@dataclass(frozen=True)
class ExperimentReport:
    title: str
    rows: list[dict[str, Any]]
    counts: list[dict[str, Any]]
    """The size of the data beside the paper's."""
    notes: list[str]
    """Where the data or the protocol differ from the paper's."""
    details: dict[str, Any]
    """The settings, and the result of each run."""


def score_columns(by_seed: ArrayLike) -> dict[str, float | None]:
    """The means of each seed's precision, recall and F1, and the standard deviation of its F1."""
    values = np.asarray(by_seed, dtype=np.float64)
    means = dict(zip(("precision", "recall", "f1"), values.mean(0).round(1).tolist(), strict=True))
    return means | {"spread": round(float(values[:, 2].std(ddof=1)), 1) if len(values) > 1 else None}


def gain_columns(gain: Gain | None) -> dict[str, Any]:
    values = [*(round(value, 1) + 0.0 for value in gain), gain.verdict] if gain else [None] * 4
    return dict(zip(("gain", "low", "high", "verdict"), values, strict=True))


def require_report_name(path: Path) -> None:
    if path.suffix.lower() not in (".json", *_PICTURES) or path.is_dir():
        raise InputError(f"Cannot write {path}; name a file that ends in .json, {', '.join(_PICTURES)}.")


def write_report(report: ExperimentReport, path: Path) -> None:
    if path.suffix.lower() == ".json":
        write_json(path, asdict(report))
    else:
        with replacing(path) as scratch:
            (_plot_curves if SIZE in report.rows[0] else _plot)(report.title, report.rows, scratch)


def _plot(title: str, rows: Sequence[Mapping[str, Any]], path: Path) -> None:
    """A bar for each system in each group of rows, with its spread and the paper's figure."""
    from matplotlib.figure import Figure

    def group(row: Mapping[str, Any]) -> str:
        return str(row.get("sense") or f"{row['relation']}\n{row['scope']}")

    groups, systems = list(dict.fromkeys(map(group, rows))), list(dict.fromkeys(row["system"] for row in rows))
    figure = Figure(figsize=(max(7, 1.4 * len(groups)), 4.5), dpi=150, layout="constrained")
    axes, width = figure.subplots(), 0.8 / len(systems)
    for number, system in enumerate(systems):
        own = [row for row in rows if row["system"] == system]
        places = [groups.index(group(row)) - 0.4 + (number + 0.5) * width for row in own]
        heights, spreads = [row["f1"] for row in own], [row["spread"] or 0 for row in own]
        axes.bar_label(axes.bar(places, heights, width, yerr=spreads, label=system), fmt="%.1f", fontsize=8, padding=2)
        paper = [(place, row["paper"]) for place, row in zip(places, own, strict=True) if row["paper"] is not None]
        if paper:
            axes.plot(*zip(*paper, strict=True), "kD", markerfacecolor="white", label=None if number else "the paper")
    axes.set(xticks=range(len(groups)), xticklabels=groups, ylabel="F1 (%)", title=title)
    axes.margins(y=0.1)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside lower center", ncols=len(systems) + 1, frameon=False)
    figure.savefig(path)


def _plot_curves(title: str, rows: Sequence[Mapping[str, Any]], path: Path) -> None:
    """A panel for each relation and scope, with each system's F1 and spread by the number of gold documents."""
    from matplotlib.figure import Figure

    relations, scopes, systems, sizes = (
        list(dict.fromkeys(row[column] for row in rows)) for column in ("relation", "scope", "system", SIZE)
    )
    figure = Figure(figsize=(3.6 * len(scopes), 0.8 + 3 * len(relations)), dpi=150, layout="constrained")
    panels, lines = figure.subplots(len(relations), len(scopes), sharey="row", squeeze=False), {}
    for axes, (relation, scope) in zip(panels.flat, product(relations, scopes), strict=True):
        for number, system in enumerate(systems):
            own = [row for row in rows if (row["relation"], row["scope"], row["system"]) == (relation, scope, system)]
            places = [sizes.index(row[SIZE]) + 0.04 * (number - (len(systems) - 1) / 2) for row in own]
            heights, spreads = [row["f1"] for row in own], [row["spread"] or 0 for row in own]
            lines[system] = axes.errorbar(places, heights, spreads, fmt=f"o-C{number}", markersize=4)
        axes.set(xticks=range(len(sizes)), xticklabels=sizes, xlabel="Gold documents", title=f"{relation}, {scope}")
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title)
    figure.supylabel("F1 (%)", fontsize="medium")
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=len(systems), frameon=False)
    figure.savefig(path)
