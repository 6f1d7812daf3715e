"""Printing rows as a table, JSON or CSV. Users' text stays text in each."""

import csv
import json
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer

from subevent.files import inert_cell
from subevent.progress import printable


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.", case_sensitive=False)]

_WIDTH_OF_A_PIPE = 200


def print_rows(rows: Sequence[Mapping[str, Any]], format: Format, columns: Sequence[str] = (), empty: str = "") -> None:
    """Print to standard output. `columns` gives the header even when there are no rows, and `empty` says why."""
    columns = list(columns or dict.fromkeys(name for row in rows for name in row))
    if format is Format.JSON:
        print(json.dumps([{name: row.get(name) for name in columns} for row in rows], indent=1, default=str))
    elif format is Format.CSV:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows([list(map(inert_cell, columns))] if columns else [])
        writer.writerows([_csv_cell(row.get(name)) for name in columns] for row in rows)
    elif rows:
        _print_table(rows, columns)
    else:
        print(f"No rows: {empty}." if empty else "No rows.", file=sys.stderr)


def console() -> Any:
    """A Rich console that reads no markup in strings."""
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else _WIDTH_OF_A_PIPE)


def _print_table(rows: Sequence[Mapping[str, Any]], columns: list[str]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in columns:
        numeric = any(type(row.get(name)) in (int, float) for row in rows)
        table.add_column(Text(printable(name)), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(_shown(row.get(name)))) for name in columns))
    console().print(table)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return str(round(value, 3))
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_shown(item)}" for name, item in value.items())
    return "" if value is None else str(value)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return inert_cell(printable(value)) if isinstance(value, str) else value
