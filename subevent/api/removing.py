"""Removing documents and files from a project, and taking a removal back."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from subevent import progress
from subevent.api.ingesting import ingest
from subevent.api.sampling import erase_retracted_pairs
from subevent.errors import DamagedFile, DatabaseError, InputError, UnconfirmedRemoval
from subevent.files import discard, read_record, write_json
from subevent.ingest.cached_findings import discard_with_other_nouns
from subevent.ingest.file_names import Inputs, listed, names_at
from subevent.ingest.removing import removals, remove_documents, undo_removals
from subevent.kg.connection import Address
from subevent.stages.check import CHECK
from subevent.stages.ingest import INGEST
from subevent.stages.pipeline import STAGES, update_graph
from subevent.stages.runner import Runner, running
from subevent.stages.statements import STATEMENTS
from subevent.stages.steps import STEPS
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus, open_imports
from subevent.workspace.folder import CORPUS_VECTORS, GROUPS

_UNFINISHED = "corpus/unfinished-removal.json"
"""A record that exists from before a removal changes anything until the last trace is erased."""
_UNFINISHED_UNDO = "corpus/unfinished-undo.json"
"""A record that exists from before a removal is taken back until the graph has the text again."""


def remove(workspace: Workspace, documents: Inputs, everything: bool) -> dict[str, Any]:
    workspace.require_project()
    with running(workspace) as runner:
        workspace.database.require_usable()
        for namespace in workspace.database.other_namespaces():
            raise DatabaseError(
                "This project also has a graph in another namespace, which would keep the text; run "
                f"`subevent db withdraw --namespace {namespace!r}` first."
            )
        counts = runner.repairing(lambda: _remove(workspace, list(map(str, listed(documents))), everything))
        finish_removal(runner)
        return counts


def finish_removal(runner: Runner) -> None:
    """Erase removed text from all that was made of it, if a removal is under way or was interrupted."""
    workspace, database = runner.workspace, runner.workspace.database
    if not (workspace.folder / _UNFINISHED).exists():
        return
    open_imports(workspace).remove(())
    runner.erase_removed_text(STAGES)
    for name in (CORPUS_VECTORS, GROUPS):
        discard(workspace.folder / name)
    database.server.site.forget_examples()
    nouns = runner.require(INGEST).learnt_nouns
    if STATEMENTS.last_run(workspace):  # the steps quote the text before there is a graph
        runner.require(STEPS)
    discard_with_other_nouns(open_corpus(workspace).folder.glob("cache/*/*.parquet"), nouns)
    if _has_graph(workspace):
        update_graph(runner)
        erase_retracted_pairs(workspace)
        if not Address.from_environment():
            database.close()
            database.server.erase_transaction_logs()
            database.connect()
    discard(workspace.folder / _UNFINISHED)


def undo_remove(workspace: Workspace, documents: Inputs) -> dict[str, Any]:
    workspace.require_project()
    with running(workspace) as runner:
        workspace.database.require_usable()
        corpus, given = open_corpus(workspace), list(map(str, listed(documents)))
        earlier, before = _unfinished(workspace, _UNFINISHED_UNDO), corpus.size
        removed = {*removals(corpus), *earlier}
        concerned = {name for name, file in corpus.files.items() if file.removed or file.removed_documents}
        matches = {each: concerned.intersection(names_at(each, corpus, {}, workspace.folder.parent)) for each in given}
        if unknown := [each for each in given if not matches[each] and each not in removed]:
            raise InputError(f"{unknown[0]!r} was not removed; `subevent remove --list` shows what was.")
        write_json(workspace.folder / _UNFINISHED_UNDO, {"given": sorted({*earlier, *given})})
        names = undo_removals(corpus, given, set().union(*matches.values()))
        if earlier:
            names += [name for name, file in corpus.files.items() if file.options is not None and not file.fingerprint]
        paths = {name: Path(corpus.files[name].path) for name in names}
        for name in (name for name, path in paths.items() if not path.is_file()):
            progress.log.warning("%s is no longer where it was read; its text comes back when you ingest it.", name)
        ingest(workspace, [path for path in paths.values() if path.is_file()], None)
        if _has_graph(workspace):
            update_graph(runner)
        discard(workspace.folder / _UNFINISHED_UNDO)
        return {"documents": open_corpus(workspace).size - before}


def removed(workspace: Workspace) -> Rows:
    workspace.require_project()
    return [{"removed": each} for each in removals(open_corpus(workspace))]


def _remove(workspace: Workspace, given: list[str], everything: bool) -> dict[str, Any]:
    corpus, imports = open_corpus(workspace), open_imports(workspace)
    corpus.tidy()
    matches = {each: names_at(each, corpus, imports.paths, workspace.folder.parent) for each in given}
    files, ids = {name for names in matches.values() for name in names}, {each for each in given if not matches[each]}
    found = corpus.documents().filter(pl.col("id").is_in(list(ids))).select("id").collect()["id"]
    earlier = _unfinished(workspace, _UNFINISHED)
    if unknown := ids.difference(found, removals(corpus), earlier):
        raise InputError(f"The project has no document or file {min(unknown)!r}; nothing was removed.")
    count = sum(file.documents for name, file in corpus.files.items() if name in files)
    count += sum(not any(id[: end.start()] in files for end in re.finditer("#", id)) for id in found)
    imported = files.intersection(imports.files)
    is_all = count == corpus.size and len(imported) == len(imports.files)
    # A folder above the project, as "$UNSET/" gives, is as sweeping even if it spares what came on standard input.
    places = (Path(each).expanduser().resolve() for each in given if matches[each])
    is_above = any(map(workspace.folder.is_relative_to, places))
    if (count or imported) and (is_all or is_above) and not everything:
        what = "all that the project holds" if is_all else "every file under a folder that holds the project"
        raise UnconfirmedRemoval(
            f"That is {what} ({count:,} documents, {len(imported):,} imported files); nothing was removed. Pass --yes, "
            "or everything=True in Python, if you mean it."
        )
    write_json(workspace.folder / _UNFINISHED, {"given": sorted({*earlier, *given})})
    if corpus.files:
        remove_documents(corpus, ids, files)
    imports.remove(imported)
    return {"documents": count, "imported_files": len(imported)}


def _unfinished(workspace: Workspace, record: str) -> list[str]:
    """Return what an interrupted command was given, so that it can be run again."""
    try:
        return list(read_record(workspace.folder / record, given=list)["given"])
    except DamagedFile:
        return []


def _has_graph(workspace: Workspace) -> bool:
    return CHECK.last_run(workspace) is not None or workspace.database.holds_graph()
