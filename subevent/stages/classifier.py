"""The `classifier` stage, which trains the contextual classifier on the sentences of the seed pairs (section 5)."""

from pathlib import Path

import polars as pl

from subevent import progress
from subevent.errors import InputError
from subevent.files import discard, replacing
from subevent.ingest.contexts import ContextIndex
from subevent.ingest.pairs import PAIR_COLUMNS
from subevent.ingest.shards import Shards
from subevent.models.classifier.folder import classifier_folder, read_details
from subevent.models.classifier.seed_search import search_seeds
from subevent.models.classifier.supervision import instances
from subevent.models.common.hub import encoder_stamp
from subevent.models.scorer.confidence import confidence_both_ways
from subevent.settings.classifier import SELECTING
from subevent.stages.base import CannotRun, Job, ModelStage, Result, Run
from subevent.stages.check import CHECK, decided
from subevent.stages.ingest import INGEST, corpus_rules, mined_pairs
from subevent.stages.verdicts import verdict_batches
from subevent.tables import content_digest, is_readable, read_table, write_table
from subevent.workspace import Rows, Workspace
from subevent.workspace.contents import open_corpus, open_shards, stored_verdicts

_RULED_OUT = 0.1
"""A pattern hit with less confidence than this can serve as a negative."""


class TrainedClassifier(Result, frozen=True):
    folder: Path
    sentences: dict[str, int]
    """The number of training sentences of each kind."""
    report: Rows
    """The counts on held-out pairs."""

    def counts(self) -> dict[str, int]:
        return self.sentences


class Classifier(ModelStage[TrainedClassifier]):
    """A classifier that the settings borrow from another project is always current."""

    name = "classifier"
    version = 1
    result_type = TrainedClassifier
    needs = (CHECK,)

    def applies(self, workspace: Workspace) -> bool:
        return workspace.settings.classifier.in_use

    def inputs(self, workspace: Workspace) -> object:
        tables = self.training_pairs(workspace, verdicts=None)
        digests = [content_digest(table.select(PAIR_COLUMNS)) for table in tables]
        return digests, verdict_batches(workspace), INGEST.output(workspace), open_corpus(workspace).text_fingerprint

    def settings(self, workspace: Workspace) -> object:
        chosen = workspace.settings.classifier
        encoder = encoder_stamp(workspace.resolve(chosen.encoder)).removeprefix(str(workspace.folder))
        return chosen.model_dump(exclude=SELECTING), workspace.settings.seed, encoder

    def training_pairs(self, workspace: Workspace, verdicts: pl.DataFrame | None) -> tuple[pl.DataFrame, pl.DataFrame]:
        """Return the seeds, and the pattern hits that the scorer all but rules out."""
        candidates, subevents = decided(workspace, verdicts)
        is_ruled_out = pl.lit(workspace.settings.check.scorer) & (pl.col("confidence") < _RULED_OUT)
        return subevents.select(PAIR_COLUMNS), candidates.filter(is_ruled_out, pl.col("evidence").is_not_null())

    def borrowed(self, workspace: Workspace) -> Path | None:
        model = workspace.settings.classifier.model
        return classifier_folder((workspace.folder / Path(model).expanduser()).resolve()) if model else None

    def fingerprints(self, workspace: Workspace) -> tuple[str, str]:
        if self.borrowed(workspace):
            run = self.stored_run(workspace)
            return "", run.fingerprint if run else ""
        return super().fingerprints(workspace)

    def last_run(self, workspace: Workspace) -> Run[TrainedClassifier] | None:
        return self.stored_run(workspace) if self.borrowed(workspace) else super().last_run(workspace)

    def stored_run(self, workspace: Workspace) -> Run[TrainedClassifier] | None:
        folder = self.borrowed(workspace) or workspace.folder / "models" / self.name
        try:
            return Run(read_details(folder)["fingerprint"], _described(folder))
        except InputError:
            return None

    def run(self, job: Job) -> TrainedClassifier:
        workspace, work = job.workspace, job.workspace.folder / "derived" / self.name
        if borrowed := self.borrowed(workspace):
            return _described(borrowed)  # it cannot be read, and this says why
        file = work / f"instances-{job.fingerprint}.parquet"  # an interrupted training resumes from these
        with open_shards(workspace) as shards:
            index = context_index(workspace, shards)
            if not is_readable(file):
                table = training_instances(
                    workspace, index, *self.training_pairs(workspace, stored_verdicts(workspace))
                )
                discard(work)
                write_table(table, file)
            shards.stop_workers()  # training needs their memory
        # These import torch, which `status` and the other stages go without.
        from subevent.models.classifier.checkpoint import Checkpoint
        from subevent.models.classifier.pipeline import fit

        table, settings = index.with_texts(read_table(file)), workspace.settings.classifier
        checkpoint = Checkpoint(work / "checkpoint.safetensors", job.fingerprint)
        progress.log.info("Training the classifier on %s sentences.", f"{(~table['held_out']).sum():,}")
        with replacing(workspace.folder / "models" / self.name) as scratch:
            fit(scratch, workspace.resolve(settings.encoder), table, settings, workspace.settings.seed, checkpoint)
        discard(work)
        return _described(workspace.folder / "models" / self.name)

    def erase_removed_text(self, workspace: Workspace) -> None:
        for name in (self.name, UncheckedClassifier.name):
            discard(workspace.folder / "derived" / name)


class UncheckedClassifier(Classifier):
    """Table 1's other classifier, for which every candidate is a seed. Only `evaluate classifier` trains it."""

    name = "classifier-unchecked"

    def training_pairs(self, workspace: Workspace, verdicts: pl.DataFrame | None) -> tuple[pl.DataFrame, pl.DataFrame]:
        candidates, subevents = decided(workspace, verdicts)
        return pl.concat([candidates.select(PAIR_COLUMNS), subevents.select(PAIR_COLUMNS)]).unique().sort(
            PAIR_COLUMNS
        ), candidates.clear()

    def borrowed(self, workspace: Workspace) -> None:
        return None


CLASSIFIER, UNCHECKED_CLASSIFIER = Classifier(), UncheckedClassifier()


def context_index(workspace: Workspace, shards: Shards) -> ContextIndex:
    corpus = open_corpus(workspace)
    if not corpus.blocks:
        raise CannotRun("The classifier needs sentences and this project has none; add text with `subevent build`.")
    return ContextIndex(corpus, corpus_rules(workspace), shards)


def _described(folder: Path) -> TrainedClassifier:
    details = read_details(folder)
    return TrainedClassifier(folder=folder, sentences=details["counts"], report=details["report"])


def training_instances(
    workspace: Workspace, index: ContextIndex, seeds: pl.DataFrame, ruled_out: pl.DataFrame
) -> pl.DataFrame:
    """Return the sentences that the seeds label, as `supervision.instances` describes them."""
    settings = workspace.settings.classifier

    def require(count: int, what: str) -> None:
        if count < settings.fewest_seeds:
            raise CannotRun(
                f"The classifier needs {settings.fewest_seeds:,} {what} and there are {count:,}; add text, or set "
                "classifier.model to one that was trained in another project."
            )

    require(len(seeds), "seeds")
    found = search_seeds(index, seeds, mined_pairs(workspace, "subevent"), settings)
    require(found.contexts.n_unique(PAIR_COLUMNS), "seeds with a sentence")
    related = pl.concat([mined_pairs(workspace, "before"), mined_pairs(workspace, "causes")])
    doubted = ruled_out if len(ruled_out) else None
    return instances(index, found, related, doubted, settings, workspace.settings.seed, confidence_both_ways)
