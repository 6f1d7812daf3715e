"""The stage that trains the contextual classifier on the graph's seeds."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.checking import Checking
from subevent.api.workspace import Rows
from subevent.errors import InputError, ProjectError
from subevent.files import discard, fingerprint, replacing
from subevent.models.classifier.folder import DETAILS, classifier_folder, read_details
from subevent.settings.classifier import SELECTING

if TYPE_CHECKING:
    import polars as pl

    from subevent.ingest.contexts import Finder
    from subevent.ingest.mining import Rules
    from subevent.ingest.shards import Shards
    from subevent.models.classifier.survey import Survey

STAGE = "classifier"
_METHOD = 1
"""Raised when the same seeds and settings would give another model."""
_RULED_OUT = 0.1
"""A pattern hit with less confidence than this can serve as a negative."""


class TooFewSeeds(ProjectError):
    """`build` goes on without a classifier."""


class ClassifierStage(Checking):
    _last_candidates: "tuple[str, pl.DataFrame] | None" = None

    def classifier_fingerprint(self) -> str:
        """What `stage_fingerprint("classifier")` is when the classifier is up to date."""
        borrowed = self._borrowed()
        if borrowed is None:
            return self._training_fingerprint()
        return fingerprint(read_details(borrowed)["fingerprint"] if (borrowed / DETAILS).is_file() else None)

    def train_classifier(self) -> Rows:
        """Train the classifier on the seeds' sentences if it is out of date. Returns its scores on held-out pairs."""
        from subevent.experiments.classifier.reports import held_out_rows

        self._manifest()
        with self.writing(), self.shards() as shards:
            return held_out_rows(read_details(self._current_classifier(shards))["report"])

    @property
    def _classifier_folder(self) -> Path:
        return self.folder / "models" / STAGE

    def _borrowed(self) -> Path | None:
        """The folder of a classifier that was trained elsewhere, if the settings name one."""
        model = self.settings.classifier.model
        return classifier_folder((self.folder / Path(model).expanduser()).resolve()) if model else None

    def _training_fingerprint(self, *more: Any) -> str:
        settings = self.settings.classifier.model_dump(exclude=SELECTING)
        return fingerprint(_METHOD, self.seeds_fingerprint(), settings, self.settings.seed, *more)

    def _current_classifier(self, shards: "Shards", keep_model: bool = False) -> Path:
        """The folder of the classifier to use, trained now if need be. `keep_model` accepts one that is out of date."""
        self._publish_if_checked()
        if borrowed := self._borrowed():
            self.record_stage(STAGE, self.classifier_fingerprint(), {"counts": read_details(borrowed)["counts"]})
            return borrowed
        folder, wanted = self._classifier_folder, self._training_fingerprint()
        details = stored_details(folder)
        if details is None or not (keep_model or details["fingerprint"] == wanted):
            details = self._train(folder, wanted, self._finder(shards), self._seeds(), self._doubted())
        self.record_stage(STAGE, details["fingerprint"], {"counts": details["counts"]})
        return folder

    def _publish_if_checked(self) -> None:
        if self.stage_record("check") is None:
            raise ProjectError("There are no seeds yet; run `subevent check` first.")
        self.publish()

    def _seeds(self) -> "pl.DataFrame":
        """The graph's subevent edges, other than the classifier's own."""
        import polars as pl

        from subevent.kg.store import Store

        edges = Store(self.graph()).edges("HAS_SUBEVENT", {"origin": pl.String})
        return edges.filter(pl.col("origin").ne_missing("classifier")).drop("origin")

    def _doubted(self) -> "pl.DataFrame":
        import polars as pl

        calibrated = pl.lit(self.settings.check.scorer)
        doubted = calibrated & (pl.col("confidence") < _RULED_OUT)
        return self.decided().candidates.filter(doubted, pl.col("evidence").is_not_null())

    def _rules(self) -> "Rules":
        """Those with which the hits were found, so that a sentence gives the same phrases again."""
        from subevent.ingest.mining import Rules
        from subevent.settings.graph import IngestSettings

        found = (self.stage_record("ingest") or {})["summary"]
        return Rules(IngestSettings(**found["settings"]), tuple(found["learnt_nouns"]))

    def _finder(self, shards: "Shards") -> "Finder":
        from subevent.ingest.contexts import Finder

        corpus = self.corpus()
        if not corpus.blocks:
            raise TooFewSeeds(
                "The classifier needs sentences and this project has none; add text with `subevent build`."
            )
        return Finder(corpus, self._rules(), shards)

    def _survey(self, finder: "Finder", seeds: "pl.DataFrame") -> "Survey":
        from subevent.models.classifier.survey import survey

        found = survey(finder, seeds, self.mined_pairs("subevent"), self.settings.classifier)
        self._last_candidates = self._survey_key(seeds), found.candidates
        return found

    def _candidates(self, finder: "Finder", seeds: "pl.DataFrame") -> "pl.DataFrame":
        """Those of the survey, which training may just have made."""
        if self._last_candidates and self._last_candidates[0] == self._survey_key(seeds):
            return self._last_candidates[1]
        return self._survey(finder, seeds).candidates

    def _survey_key(self, seeds: "pl.DataFrame") -> str:
        from subevent.kg.ledger import table_digest

        return self._training_fingerprint(table_digest(seeds))

    def _train(
        self, folder: Path, wanted: str, finder: "Finder", seeds: "pl.DataFrame", doubted: "pl.DataFrame | None"
    ) -> dict[str, Any]:
        """Train a classifier into `folder`. Meanwhile its instances and a checkpoint are kept to resume from."""
        import polars as pl

        from subevent.ingest.blocks import write_table

        settings, work = self.settings.classifier, self.folder / "derived" / folder.name
        file = work / f"instances-{wanted}.parquet"
        if not file.exists():
            table = self._instances(finder, seeds, doubted)
            discard(work)
            write_table(table, file)

        from subevent.models.classifier.checkpoint import Checkpoint
        from subevent.models.classifier.pipeline import fit

        finder.shards.rest()
        table = finder.with_texts(pl.read_parquet(file, glob=False))
        checkpoint = Checkpoint(work / "checkpoint.safetensors", wanted)
        progress.log.info("Training the classifier on %s sentences.", f"{(~table['held_out']).sum():,}")
        with replacing(folder) as scratch:
            fit(scratch, self.located(settings.encoder), table, settings, self.settings.seed, checkpoint)
        discard(work)
        return read_details(folder)

    def _instances(self, finder: "Finder", seeds: "pl.DataFrame", doubted: "pl.DataFrame | None") -> "pl.DataFrame":
        import polars as pl

        from subevent.models.classifier.supervision import instances

        self._require_seeds(len(seeds), "seeds")
        found = self._survey(finder, seeds)
        self._require_seeds(found.contexts.n_unique(["source", "target"]), "seeds with a sentence")
        related = pl.concat([self.mined_pairs("before"), self.mined_pairs("causes")])
        return instances(finder, found, related, doubted, self.settings.classifier, self.settings.seed)

    def _require_seeds(self, count: int, what: str) -> None:
        if count < (fewest := self.settings.classifier.fewest_seeds):
            raise TooFewSeeds(
                f"The classifier needs {fewest:,} {what} and there are {count:,}; add text, or set classifier.model "
                "to one that was trained in another project."
            )


def stored_details(folder: Path) -> dict[str, Any] | None:
    """A missing or damaged classifier is trained again, and one from a newer version is refused."""
    try:
        return read_details(folder)
    except InputError:
        return None
