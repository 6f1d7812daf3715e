"""Which new spellings a verdict or an import follows."""

import polars as pl
import pytest

from subevent import schema
from subevent.ingest import renaming
from subevent.stages.ingest import RENAMED, followed
from subevent.tables import write_table
from subevent.workspace.contents import store_verdicts, stored_verdicts
from tests.newsroom import new_project, workspace_of

CHILD = "man [die]"
BOMB, HEART, MOCK, PLAIN = "[bomb attack]", "[heart attack]", "[mock attack]", "[attack]"


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "a.txt").write_text("It is quiet.")
    project = new_project(tmp_path / "project")
    project.ingest(tmp_path / "a.txt")
    return workspace_of(project)


def hits(*parents):
    """One sentence for each parent. Appendix A spells them all `[attack]`."""
    table = pl.DataFrame({"source": parents}).with_row_index("sentence").cast({"sentence": pl.UInt64})
    same = {"relation": "subevent", "target": CHILD, "former_source": PLAIN, "former_target": CHILD}
    return table.with_columns(pl.lit(value).alias(name) for name, value in same.items()).lazy()


def verdict(value):
    return pl.DataFrame([(PLAIN, CHILD, value)], schema.VERDICTS, orient="row")


def parents(workspace, stored, *mined):
    write_table(renaming.renamed_pairs(hits(*mined)), workspace.folder / RENAMED)
    return set(followed(workspace, stored)["source"])


def test_a_verdict_follows_only_the_sentences_that_it_was_about(workspace):
    for value in (True, False):
        store_verdicts(workspace, verdict(value), hits(PLAIN, PLAIN, HEART))
        assert parents(workspace, stored_verdicts(workspace), PLAIN, PLAIN, HEART) == {PLAIN}
        assert parents(workspace, stored_verdicts(workspace), PLAIN, BOMB, HEART, MOCK) == {PLAIN, BOMB}


def test_a_verdict_in_advance_follows_nothing(workspace):
    store_verdicts(workspace, verdict(True), hits(HEART))
    assert parents(workspace, stored_verdicts(workspace), HEART) == {PLAIN}


def test_without_its_sentences_only_a_rejection_follows_a_pair_that_is_still_mined(workspace):
    write_table(verdict(True), workspace.folder / "reviews/verdicts.parquet")  # as format 1 has it
    store_verdicts(workspace, verdict(True), hits(PLAIN))
    for accepted in (verdict(True), verdict(True).drop("verdict")):
        assert parents(workspace, accepted, PLAIN, BOMB) == {PLAIN}
        assert parents(workspace, accepted, BOMB, MOCK) == {PLAIN, BOMB}
    assert parents(workspace, verdict(False), PLAIN, BOMB) == {PLAIN, BOMB}
