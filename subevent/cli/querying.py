"""`subevent query`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from subevent import progress
from subevent.cli.apps import READ, app
from subevent.cli.common import command
from subevent.cli.output import Format, FormatOption, print_rows
from subevent.cypher import library
from subevent.errors import InputError

if TYPE_CHECKING:
    from subevent.project import Project

_ROWS_SHOWN = 500
_FOR_PROGRAMS = ("managed", "embedding", "evidence", "spans", "example")


@command(app, rich_help_panel=READ)
def query(
    project: "Project",
    text: Annotated[
        str | None,
        typer.Argument(metavar="CYPHER|NAME", help="A statement, or a library query.", autocompletion=library.names),
    ] = None,
    assignments: Annotated[
        list[str] | None, typer.Option("--param", "-p", metavar="NAME=VALUE", help="A parameter; may be repeated.")
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Allow the statement to change the database.")] = False,
    list_all: Annotated[bool, typer.Option("--list", help="List the library's queries.")] = False,
    show: Annotated[bool, typer.Option("--show", help="Print a library query's Cypher instead of running it.")] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Run Cypher or a library query. It can only read, unless you pass --write."""
    if list_all:
        print_rows(project.queries(), format)
        return
    from subevent.kg.queries import library_query, typed_value

    if not text:
        raise InputError("Give a Cypher statement or the name of a library query; --list shows the names.")
    named = library_query(text)
    if show:
        print(project.query_text(text).rstrip())
        return
    parameters = {}
    for assignment in assignments or []:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"Write a parameter as NAME=VALUE, not {assignment!r}.")
        parameters[name.strip()] = value if named else typed_value(value)
    rows = project.query(text, parameters, write)
    if format is Format.TABLE:
        print_rows(
            [{name: _brief(value) for name, value in row.items()} for row in rows[:_ROWS_SHOWN]],
            format,
            empty="" if named or write else "the statement matched nothing",
        )
        if len(rows) > _ROWS_SHOWN:
            progress.log.info("Leaving out %s more rows; --format csv or json has all.", f"{len(rows) - _ROWS_SHOWN:,}")
    else:
        print_rows(rows, format)


def _brief(value: Any) -> Any:
    """Nodes and edges without the properties that would fill a table and tell its reader nothing."""
    if isinstance(value, dict) and value.get("managed"):
        return {name: item for name, item in value.items() if name not in _FOR_PROGRAMS}
    return list(map(_brief, value)) if isinstance(value, list) else value
