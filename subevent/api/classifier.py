"""Acquiring new subevent pairs with the contextual classifier (section 6)."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.classifier_evaluation import ClassifierEvaluation
from subevent.api.classifier_stage import STAGE, TooFewSeeds
from subevent.api.workspace import PathLike
from subevent.files import discard, file_fingerprint, fingerprint
from subevent.models.classifier.folder import CALIBRATION, classifier_folder, read_details
from subevent.models.scorer.weights import WEIGHTS
from subevent.settings import Settings, save_setting

if TYPE_CHECKING:
    import polars as pl

    from subevent.ingest.shards import Shards
    from subevent.models.classifier.selection import Rule


class Acquiring(ClassifierEvaluation):
    def acquire(self, model: PathLike | None = None, keep_model: bool = False) -> dict[str, Any]:
        """Add the candidates that the classifier accepts to the graph, training it first if it is out of date.

        `model` is another project or its classifier's folder, and is saved in `subevent.toml`. `keep_model` uses the
        stored classifier as it is. Returns the numbers of `rescored_pairs`, which a pattern states, and of
        `unstated_pairs`.
        """
        self._manifest()
        with self.writing(), self.shards() as shards:
            if model is not None:
                self._borrow(model)
            folder = self._current_classifier(shards, keep_model)
            if self.stage_fingerprint("acquire") != self.acquire_fingerprint() or not self.acquired_file.exists():
                self._acquire(folder, shards, keep_model)
            self.publish()
            return dict((self.stage_record("acquire") or {})["summary"]["counts"])

    def extend(self, keep_model: bool = False) -> None:
        """`acquire`, as `build` runs it: a project with too few seeds goes without."""
        with self.writing():
            try:
                self.acquire(keep_model=keep_model)
            except TooFewSeeds as error:
                progress.log.info("Going on without new pairs. %s", error)
                skipped = {"skipped": "skipped: too few seeds with a sentence"}
                self.forget_stage("acquire")
                discard(self.acquired_file)
                self.record_stage(STAGE, self.classifier_fingerprint(), skipped)
                self.record_stage(
                    "acquire", self.acquire_fingerprint(), skipped | {"corpus": self.corpus().fingerprint}
                )
                self.publish()

    def acquire_fingerprint(self) -> str:
        """What `stage_fingerprint("acquire")` is when the pairs were acquired with the stored classifier."""
        settings = self.settings.classifier
        shipped = [file_fingerprint(file) for file in (CALIBRATION, WEIGHTS) if file.exists()]
        chosen = settings.model_dump(exclude={"model"}), shipped if settings.selection == "confidence" else None
        return fingerprint(self.seeds_fingerprint(), self.stage_fingerprint(STAGE), *chosen)

    def _borrow(self, model: PathLike) -> None:
        folder = classifier_folder(Path(model).expanduser().resolve())
        read_details(folder)
        chosen = self.settings.classifier.changed(model=str(folder))
        self.settings: Settings = self.settings.model_copy(update={"classifier": chosen})
        save_setting(self.folder, "classifier", "model", str(folder))

    def _acquire(self, folder: Path, shards: "Shards", keep_model: bool) -> None:
        import polars as pl

        from subevent.ingest.blocks import write_table
        from subevent.kg.verdicts import ACQUIRED
        from subevent.models.classifier import selection
        from subevent.models.classifier.scoring import RememberingScorer, Scorer

        rule = selection.chosen_rule(self.settings.classifier)
        scorer = Scorer.of(folder, self.settings.classifier.scoring_precision)
        candidates, contexts = self.ballot(rule, shards)
        shards.rest()  # the parser's memory is of no use to the classifier
        remembering = RememberingScorer(scorer, shards, self.folder / "derived" / "scores.parquet", recall=keep_model)
        accepted = selection.one_way(selection.vote(candidates, contexts, remembering.score, rule))
        remembering.save()
        self.forget_stage("acquire")
        table = accepted.with_columns(support=pl.col("votes").cast(pl.Int64))
        write_table(table.select(list(ACQUIRED)), self.acquired_file)
        stated = int(accepted["pattern"].sum())
        counts = {"rescored_pairs": stated, "unstated_pairs": len(accepted) - stated}
        kinds = dict(accepted["kind"].value_counts().rows())
        summary = {"corpus": self.corpus().fingerprint, "counts": counts, "kinds": kinds, "voted_on": len(candidates)}
        self.record_stage("acquire", self.acquire_fingerprint(), summary)

    def ballot(self, rule: "Rule", shards: "Shards") -> tuple["pl.DataFrame", "pl.DataFrame"]:
        """The candidates that stand a chance under a rule, and their contexts with `text`."""
        import polars as pl

        from subevent.ingest.pairs import ENDS
        from subevent.models.classifier import selection

        settings, finder = self.settings.classifier, self._finder(shards)
        candidates = self._candidates(finder, self._seeds())
        candidates = candidates.join(self.verdicts().filter(~pl.col("verdict")), on=ENDS, how="anti").sort(ENDS)
        mined = self.mined_pairs("subevent").select(*ENDS, pattern=True)
        candidates = candidates.join(mined, on=ENDS, how="left", maintain_order="left")
        candidates = candidates.with_columns(pl.col("pattern").fill_null(False))
        if settings.selection == "confidence":
            candidates = self._with_priors(candidates)
        candidates = selection.hopeful(candidates, rule, settings.contexts)
        contexts = finder.search(candidates, settings.contexts).contexts(candidates, settings.contexts)
        return candidates, finder.with_texts(contexts)

    def _with_priors(self, candidates: "pl.DataFrame") -> "pl.DataFrame":
        """Add each pair's `prior`: the scorer's confidence, from the check or else from the phrases alone."""
        import polars as pl

        from subevent.ingest.pairs import ENDS
        from subevent.models.scorer.confidence import load_judge

        checked = self.decided().candidates.filter(pl.lit(self.settings.check.scorer))
        priors = [checked.select(*ENDS, prior="confidence")]
        if len(unscored := candidates.select(ENDS).join(checked, on=ENDS, how="anti").sort(ENDS)):
            priors.append(load_judge(True)(unscored).select(*ENDS, prior="confidence"))
        return candidates.join(pl.concat(priors, how="vertical_relaxed"), on=ENDS, maintain_order="left")
