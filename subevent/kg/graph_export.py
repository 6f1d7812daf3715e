"""The whole graph as GraphML, or as CSV files for `neo4j-admin database import`. Rows are streamed, never all held."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.sax.saxutils import escape, quoteattr

from subevent import progress
from subevent.cypher import statement
from subevent.errors import InputError
from subevent.kg.connection import Connection
from subevent.kg.store import ENDS, KEYS

_ARGUMENTS, _AFTERWARDS = "import.args", "after-import.cypher"
_NODE_KEYS = KEYS | {"Project": "id"}
_CSV_FILES = {_ARGUMENTS, _AFTERWARDS, *(f"{name}.csv" for name in (*_NODE_KEYS, *ENDS))}
_TYPES = {"STRING": "string", "INTEGER": "long", "FLOAT": "double", "BOOLEAN": "boolean"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Table(NamedTuple):
    """The nodes of a label or the edges of a type. An edge's row opens with the keys of its two ends."""

    name: str
    types: dict[str, str]
    """Each property's type as both formats name it, with `[]` for a list."""
    rows: Iterable[list[Any]]
    repairs: list[str]
    """The statements that put back what the bulk importer drops."""


def write_graphml(connection: Connection, path: Path) -> None:
    """GraphML has no lists, so those are JSON text. `labels` and `label` hold a node's label and an edge's type."""
    tables = {"node": _node_tables(connection, KEYS), "edge": _edge_tables(connection)}
    ids: dict[tuple[str, str], str] = {}
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        keys: dict[str, dict[str, str]] = {}
        for domain, own in (("node", "labels"), ("edge", "label")):
            types = {own: "string"}
            for name, kind in (item for table in tables[domain] for item in table.types.items()):
                types[name] = kind if types.get(name, kind) == kind and "[" not in kind else "string"
            keys[domain] = {name: f"{domain}{number}" for number, name in enumerate(types)}
            for name, key in keys[domain].items():
                file.write(f'<key id="{key}" for="{domain}" attr.name={quoteattr(name)} attr.type="{types[name]}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        for label, types, rows, _ in progress.track(tables["node"], "Writing nodes"):
            for row in rows:
                values = dict(zip(types, row, strict=True))
                id = ids[label, values[KEYS[label]]] = f"n{len(ids)}"
                file.write(f'<node id="{id}">{_data(keys["node"], values | {"labels": f":{label}"})}</node>\n')
        for kind, types, rows, _ in progress.track(tables["edge"], "Writing edges"):
            for source, target, *row in rows:
                ends = f'source="{ids[ENDS[kind][0], source]}" target="{ids[ENDS[kind][1], target]}"'
                values = dict(zip(types, row, strict=True))
                file.write(f"<edge {ends}>{_data(keys['edge'], values | {'label': kind})}</edge>\n")
        file.write("</graph>\n</graphml>\n")


def _data(keys: dict[str, str], values: dict[str, Any]) -> str:
    return "".join(
        f'<data key="{keys[name]}">{_xml(value)}</data>' for name, value in values.items() if value is not None
    )


def _xml(value: Any) -> str:
    return escape(_NOT_XML.sub("\ufffd", _text(value)), {"\r": "&#13;"})


def _text(value: Any) -> str:
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_csv_export(folder: Path) -> bool:
    """Whether a folder is empty or holds nothing but an earlier export."""
    names = {path.name for path in folder.iterdir()}
    return not names or (_ARGUMENTS in names and names <= _CSV_FILES)


def write_csv(connection: Connection, folder: Path) -> None:
    """A file for each label and type, the arguments for `neo4j-admin`, and the statements to run after it.

    The `Project` node goes too, so that the project accepts the imported database as its own.
    """
    folder.mkdir()
    arguments = ["--multiline-fields=true"]
    nodes, edges = _node_tables(connection, _NODE_KEYS), _edge_tables(connection)
    for table in progress.track(nodes, "Writing nodes"):
        types = table.types | {_NODE_KEYS[table.name]: f"ID({table.name})"}
        _write_table(folder, table, [*(f"{name}:{kind}" for name, kind in types.items()), ":LABEL"])
        arguments.append(f"--nodes={table.name}.csv")
    for table in progress.track(edges, "Writing edges"):
        ends = [f":{end}_ID({label})" for end, label in zip(("START", "END"), ENDS[table.name], strict=True)]
        _write_table(folder, table, [*ends, *(f"{name}:{kind}" for name, kind in table.types.items()), ":TYPE"])
        arguments.append(f"--relationships={table.name}.csv")
    (folder / _ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")
    afterwards = [repair for table in nodes + edges for repair in table.repairs]
    for row in connection.read(statement("export/embedding_size")):
        afterwards.append(statement("embeddings/create_index", size=str(row["size"])).rstrip() + ";\n")
    (folder / _AFTERWARDS).write_text("".join(afterwards) + statement("schema"), encoding="utf-8")


def _write_table(folder: Path, table: _Table, header: list[str]) -> None:
    with (folder / f"{table.name}.csv").open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(header) + "\n")
        file.writelines(f"{','.join(map(_cell, row))},{table.name}\n" for row in table.rows)


def _cell(value: Any) -> str:
    """The importer reads an empty cell as no value, and `""` as an empty text."""
    if isinstance(value, list):
        if any(isinstance(item, str) and ";" in item for item in value):
            raise InputError(f"A list in a CSV cell cannot hold the semicolon in {value!r}; export GraphML instead.")
        value = ";".join(map(str, value))
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else _text(value)


def _node_tables(connection: Connection, keys: dict[str, str]) -> list[_Table]:
    tables = (
        _table(connection, label, f"(x:{label})", statement("read/whole_nodes", label=label, key=key))
        for label, key in keys.items()
    )
    return [table for table in tables if table.types]


def _edge_tables(connection: Connection) -> list[_Table]:
    tables = []
    for kind, (source, target) in ENDS.items():
        query = statement("read/whole_edges", type=kind, label=source, key=KEYS[source], target_key=KEYS[target])
        tables.append(_table(connection, kind, f"()-[x:{kind}]->()", query))
    return [table for table in tables if table.types]


def _table(connection: Connection, name: str, pattern: str, query: str) -> _Table:
    types, repairs = {}, []
    for row in connection.read(statement("read/property_types", pattern=pattern)):
        words = set(re.findall(r"[A-Z]+", " ".join(row["types"])))
        # Where values differ in type, the widest holds them all. Lists that are all empty count as lists of text.
        widest = next((_TYPES[word] for word in ("STRING", "FLOAT", "INTEGER", "BOOLEAN") if word in words), "string")
        types[row["name"]] = widest + "[]" * ("LIST" in words)
        if "NOTHING" in words:
            repairs.append(
                statement("export/restore_empty_lists", pattern=pattern, property=row["name"].replace("`", "``"))
            )
    return _Table(name, types, _rows(connection, query, types), repairs)


def _rows(connection: Connection, query: str, properties: Iterable[str]) -> Iterator[list[Any]]:
    with connection.explained(), connection.session(default_access_mode="READ", fetch_size=10_000) as session:
        for record in session.run(query, properties=list(properties)):
            yield record[0]
