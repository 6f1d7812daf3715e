"""The runner's decisions, on stages that need no text, model or database."""

import polars as pl
import pytest

from subevent.stages.base import CannotRun, Result, Stage
from subevent.stages.runner import running, status
from subevent.tables import read_table, write_table
from subevent.workspace import Workspace

TABLE = "derived/numbers.parquet"


class Total(Result, frozen=True):
    total: int


class Numbers(Stage):
    name, version, result_type, files = "numbers", 1, Total, (TABLE,)
    given, factor, runs = (1, 2), 1, 0

    def inputs(self, workspace):
        return self.given

    def settings(self, workspace):
        return self.factor

    def run(self, job):
        if not self.given:
            raise CannotRun("There are no numbers; give some.")
        self.runs += 1
        write_table(pl.DataFrame({"n": sorted(self.given)}) * self.factor, job.workspace.folder / TABLE)
        return Total(total=len(self.given))

    def erase_removed_text(self, workspace):
        if (workspace.folder / TABLE).exists():
            write_table(read_table(workspace.folder / TABLE).head(1), workspace.folder / TABLE)


class Sum(Stage):
    name, version, result_type, runs = "sum", 1, Total, 0

    def __init__(self, numbers, link):
        self.numbers = numbers
        setattr(self, link, (numbers,))

    def inputs(self, workspace):
        return self.numbers.output(workspace)

    def run(self, job):
        self.runs += 1
        path = job.workspace.folder / TABLE
        return Total(total=read_table(path)["n"].sum() if path.exists() else 0)


@pytest.fixture
def runner(tmp_path):
    with running(Workspace(tmp_path / "p")) as runner:
        yield runner


def test_a_stage_runs_again_only_for_the_data_that_it_reads_its_own_settings_or_its_version(runner):
    summed = Sum(numbers := Numbers(), "needs")
    assert runner.update(summed).total == 3
    numbers.given = (2, 1)
    assert [row["state"] for row in status(runner.workspace, [numbers, summed])] == ["stale", "stale"]
    assert (runner.update(summed).total, numbers.runs, summed.runs) == (3, 2, 1)
    numbers.factor = 10
    assert runner.update(summed).total == 3
    runner.build([numbers, summed])
    summed.version = 2
    assert (runner.update(summed).total, numbers.runs, summed.runs) == (30, 3, 3)


def test_a_stage_that_cannot_run_is_skipped_by_a_build_and_fails_when_asked_for(runner):
    summed = Sum(numbers := Numbers(), "needs")
    numbers.given = ()
    runner.build([numbers, summed])
    assert {row["holds"] for row in status(runner.workspace, [numbers, summed])} == {"skipped: There are no numbers"}
    with pytest.raises(CannotRun):
        runner.update(summed)


@pytest.mark.parametrize("has_record", [True, False])
def test_a_damaged_table_stops_neither_the_stage_that_uses_it_nor_a_removal(runner, has_record):
    summed, workspace = Sum(numbers := Numbers(), "uses"), runner.workspace
    for work in (lambda: runner.update(summed), lambda: runner.erase_removed_text([numbers])):
        runner.update(numbers)
        (workspace.folder / TABLE).write_bytes(b"")
        if not has_record:
            numbers.record_path(workspace).unlink()
        work()
        runner.build([numbers, summed])
        assert summed.result(workspace).total == 3
