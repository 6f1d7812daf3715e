"""The whole graph as GraphML, or as CSV files for `neo4j-admin database import`. Rows are streamed, never all held."""

from itertools import count
from pathlib import Path
from typing import TextIO
from xml.sax.saxutils import quoteattr

import polars as pl

from subevent import progress
from subevent.cypher import quoted, statement
from subevent.errors import InputError
from subevent.kg.connection import Connection
from subevent.kg.namespace import in_namespace, stored_name
from subevent.kg.schema import KEYS, LABELS, RELATIONSHIPS, index_definitions, pattern
from subevent.kg.whole_graph import END_COLUMNS, Property, Table, tables

_ARGUMENTS, _AFTERWARDS = "import.args", "after-import.cypher"
_CSV_FILES = {_ARGUMENTS, _AFTERWARDS, *(f"{name}.csv" for name in (*KEYS, *RELATIONSHIPS))}
_NOT_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


def write_graphml(connection: Connection, path: Path) -> None:
    """Write GraphML, with lists as JSON text. `labels` and `label` hold a node's label and an edge's type."""
    nodes, edges = tables(connection, LABELS), tables(connection, RELATIONSHIPS)
    ids: dict[str, dict[str, int]] = {label: {} for label in LABELS}
    unused = count()
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        node_keys, edge_keys = _declare(file, "node", "labels", nodes), _declare(file, "edge", "label", edges)
        file.write('<graph edgedefault="directed">\n')
        for table in progress.track(nodes, "Writing nodes"):
            data = _data(table, node_keys, labels=f":{table.name}")
            for page in table.pages():
                numbers = dict(zip(page[KEYS[table.name]], unused, strict=False))
                ids[table.name] |= numbers
                rows = zip(numbers.values(), page.select(data).to_series(), strict=True)
                file.writelines(f'<node id="n{number}">{text}</node>\n' for number, text in rows)
        for table in progress.track(edges, "Writing edges"):
            data, (sources, targets) = (
                _data(table, edge_keys, label=table.name),
                map(ids.__getitem__, RELATIONSHIPS[table.name].ends),
            )
            for page in table.pages():
                file.writelines(
                    f'<edge source="n{sources[source]}" target="n{targets[target]}">{text}</edge>\n'
                    for source, target, text in page.select(*END_COLUMNS, data).rows()
                )
        file.write("</graph>\n</graphml>\n")


def _declare(file: TextIO, domain: str, own: str, described: list[Table]) -> dict[str, str]:
    """Write a key for each property, and return their ids."""
    kinds = {own: "string"}
    for each in (each for table in described for each in table.properties):
        kinds[each.name] = each.kind if kinds.get(each.name, each.kind) == each.kind and not each.is_list else "string"
    keys = {name: f"{domain}{number}" for number, name in enumerate(kinds)}
    for name, key in keys.items():
        file.write(f'<key id="{key}" for="{domain}" attr.name={quoteattr(name)} attr.type="{kinds[name]}"/>\n')
    return keys


def _data(table: Table, keys: dict[str, str], **own: str) -> pl.Expr:
    """Return the expression for a row's `data` elements."""
    texts = {each.name: _xml(each) for each in table.properties} | {name: pl.lit(text) for name, text in own.items()}
    elements = (pl.format(f'<data key="{keys[name]}">{{}}</data>', text) for name, text in texts.items())
    return pl.concat_str(elements, ignore_nulls=True).alias(":data")


def _xml(described: Property) -> pl.Expr:
    value = pl.col(described.name)
    text = value.cast(pl.String)
    if described.is_list:
        wrapped = pl.struct(v=value).struct.json_encode()
        text = pl.when(value.is_not_null()).then(wrapped.str.strip_prefix('{"v":').str.strip_suffix("}"))
    if described.kind != "string":
        return text
    return text.str.replace_all(_NOT_XML, "\ufffd").str.replace_many(_XML_ESCAPES)


def is_csv_export(folder: Path) -> bool:
    """Tell whether a folder is empty or holds nothing but an earlier export."""
    names = {path.name for path in folder.iterdir()}
    return not names or (_ARGUMENTS in names and names <= _CSV_FILES)


def write_csv(connection: Connection, folder: Path) -> None:
    """Write a file for each label and type, the arguments for `neo4j-admin`, and the statements to run after it.

    The `Project` node goes too, so that the project accepts the imported database as its own.
    """
    folder.mkdir()
    arguments, afterwards = ["--multiline-fields=true"], []
    for table in progress.track(tables(connection, [*KEYS, *RELATIONSHIPS]), "Writing nodes and edges"):
        _write_table(folder / f"{table.name}.csv", table)
        arguments.append(f"--{'relationships' if table.name in RELATIONSHIPS else 'nodes'}={table.name}.csv")
        afterwards += [
            statement("export/restore_empty_lists", pattern=pattern(table.name), property=quoted(each.name))
            for each in table.properties
            if each.has_empty_lists
        ]
    (folder / _ARGUMENTS).write_text("\n".join(arguments) + "\n", encoding="utf-8")
    for row in connection.read(statement("export/embedding_size")):
        afterwards.append(statement("embeddings/create_index", size=str(row["size"])).rstrip() + ";\n")
    afterwards += [f"{definition};\n" for definition in index_definitions()]
    (folder / _AFTERWARDS).write_text(in_namespace("".join(afterwards), connection.address.namespace), encoding="utf-8")


def _write_table(path: Path, table: Table) -> None:
    """Write one CSV file. The importer reads an empty cell as no value, and `""` as an empty text."""
    kinds = {each.name: each.kind + "[]" * each.is_list for each in table.properties}
    if table.name in RELATIONSHIPS:
        ends = [
            f":{end}_ID({label})" for end, label in zip(("START", "END"), RELATIONSHIPS[table.name].ends, strict=True)
        ]
    else:
        ends, kinds[KEYS[table.name]] = [], f"ID({table.name})"
    header = [*ends, *(f"{name}:{kind}" for name, kind in kinds.items()), ":TYPE" if ends else ":LABEL"]
    with path.open("wb") as file:
        file.write(",".join(header).encode() + b"\n")
        for page in table.pages():
            lists = [_joined(page[each.name]) for each in table.properties if each.is_list]
            page = page.with_columns(
                *lists, pl.lit(stored_name(table.name, table.connection.address.namespace)).alias(":name")
            )
            page.write_csv(file, include_header=False, quote_style="non_numeric")


def _joined(lists: pl.Series) -> pl.Series:
    if lists.dtype == pl.List(pl.String) and len(faulty := (items := lists.explode()).filter(items.str.contains(";"))):
        raise InputError(f"A list in a CSV cell cannot hold the semicolon in {faulty[0]!r}; export GraphML instead.")
    return lists.cast(pl.List(pl.String)).list.join(";")
