"""The `check` stage, which scores the candidates, and `publish`, which makes the graph match the folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from subevent import progress
from subevent.api.ingesting import Ingesting, Inputs, Outcome
from subevent.errors import ProjectError
from subevent.files import file_fingerprint, fingerprint
from subevent.settings import Settings, save_setting

if TYPE_CHECKING:
    import polars as pl

    from subevent.kg.verdicts import Decided
    from subevent.settings.graph import CheckSettings

# These decide only what is published, so changing them repeats no scoring.
_PUBLISHING = {"threshold", "relation_support", "evidence"}


class Checking(Ingesting):
    def check(self, threshold: float | None = None) -> dict[str, Any]:
        """Run the semantic check on the candidates and publish the graph. Returns its counts.

        A `threshold` is saved in `subevent.toml`. Moving it repeats no scoring.
        """
        self._manifest()
        with self.writing():
            if not (self.corpus().sources or self.imports().files or self.stage_record("check")):
                raise ProjectError("There is nothing to check; run `subevent ingest` or `subevent import` first.")
            if threshold is not None:
                self.require_usable_server()
                chosen = self.settings.check.changed(threshold=threshold)
                self.settings: Settings = self.settings.model_copy(update={"check": chosen})
                save_setting(self.folder, "check", "threshold", threshold)
            self._mine_if_behind()
            if self.stage_fingerprint("check") != self.check_fingerprint():
                self._score()
            return self.publish()

    def import_pairs(self, inputs: Inputs, kind: str = "candidates", encoding: str | None = None) -> Outcome:
        """Keep pairs as `candidates`, which wait for `check`, or publish them as `subevents`, `before` or `causes`."""
        with self.writing():
            if kind != "candidates":
                self.require_usable_server()
            outcome = self._store_pairs(inputs, kind, encoding)
            if kind != "candidates":
                self.publish()
            return outcome

    def publish(self) -> dict[str, Any]:
        """Derive the accepted edges, and write whatever the database lacks. Returns the graph's counts."""
        import polars as pl

        from subevent.kg import publication
        from subevent.kg.semantic_check import Checked

        with self.writing():
            self._mine_if_behind()
            record = self.stage_record("check")
            if record is None or record["summary"]["inputs"] != self._check_inputs():
                self._score()
            wanted, record = self.publish_fingerprint(), self.stage_record("publish")
            if record and record["fingerprint"] == wanted == self.graph_stamp("publish"):
                return self._reported(record["summary"])
            settings, imports = self.settings.check, self.imports()
            relations = {
                name.upper(): publication.relation_edges(
                    self.mined_pairs(name), imports.pairs(name), settings.relation_support
                )
                for name in ("before", "causes")
            }
            mentions = pl.read_parquet(self.folder / "derived" / "mentions.parquet", glob=False)
            tables = Checked.load(self._check_folder), self.decided(), relations, mentions
            with self.writing_graph("publish", wanted) as store:
                sizes = publication.publish(store, self.corpus(), *tables, settings.evidence)
                names = {"CANDIDATE": "candidates", "HAS_SUBEVENT": "subevents", "Event": "events"}
                counts = {
                    shown: sizes[name] for name, shown in (names | {"BEFORE": "before", "CAUSES": "causes"}).items()
                }
                self.record_stage("publish", wanted, counts)
            return self._reported(counts)

    def decided(self) -> "Decided":
        """Every candidate's verdict and the accepted pairs, from the project folder."""
        import polars as pl

        from subevent.kg.verdicts import decide

        candidates = pl.read_parquet(self._check_folder / "candidates.parquet", glob=False)
        imported = self.imports().pairs("subevents")
        return decide(candidates, self._acquired(), imported, self.verdicts(), self.settings.check.threshold)

    def verdicts(self) -> "pl.DataFrame":
        """The user's own verdicts: `source`, `target`, and `verdict`, which is true for an accepted pair."""
        import polars as pl

        from subevent.kg.verdicts import VERDICTS

        stored = self.verdicts_file.exists()
        return pl.read_parquet(self.verdicts_file, glob=False) if stored else pl.DataFrame(schema=VERDICTS)

    @property
    def verdicts_file(self) -> Path:
        return self.folder / "reviews" / "verdicts.parquet"

    @property
    def acquired_file(self) -> Path:
        """Where the `acquire` stage keeps the pairs that it accepted, as `kg.verdicts.ACQUIRED` describes."""
        return self.folder / "derived" / "acquired.parquet"

    def check_fingerprint(self) -> str:
        from subevent.models.scorer.weights import WEIGHTS

        settings = self.settings.check
        scorer = file_fingerprint(WEIGHTS) if settings.scorer else None
        chosen = settings.model_dump(exclude=_PUBLISHING), self.settings.seed, self.vectors_fingerprint(), scorer
        return fingerprint(self._check_inputs(), *chosen)

    def seeds_fingerprint(self) -> str:
        """Of all that decides the edges that do not come from the classifier."""
        verdicts = file_fingerprint(self.verdicts_file) if self.verdicts_file.exists() else None
        imports = self.imports().fingerprint("candidates", "subevents", "before", "causes")
        settings = self.settings.check.model_dump(include=_PUBLISHING)
        return fingerprint(self.stage_fingerprint("check"), imports, verdicts, settings)

    def publish_fingerprint(self) -> str:
        return fingerprint(self.seeds_fingerprint(), self.acquired_file.exists() and self.stage_fingerprint("acquire"))

    def _acquired(self) -> "pl.DataFrame":
        """The classifier's pairs, but for those that have lost a sentence of their evidence since."""
        import polars as pl

        from subevent.kg.verdicts import ACQUIRED

        record, corpus = self.stage_record("acquire"), self.corpus()
        if record is None or not self.acquired_file.exists():
            return pl.DataFrame(schema=ACQUIRED)
        pairs = pl.read_parquet(self.acquired_file, glob=False)
        if record["summary"]["corpus"] == corpus.fingerprint:
            return pairs
        cited = pairs.lazy().select(id=pl.col("evidence").explode())
        gone = cited.join(corpus.sentences(), on="id", how="anti").collect()["id"]
        return pairs.filter(~pl.col("evidence").list.eval(pl.element().is_in(gone.implode())).list.any())

    @property
    def _check_folder(self) -> Path:
        return self.folder / "derived" / "check"

    def _check_inputs(self) -> str:
        return fingerprint(self.stage_fingerprint("ingest"), self.imports().fingerprint("candidates"))

    def _check_settings(self) -> "CheckSettings":
        from subevent.kg.similarity import GOOGLE_NEWS_THRESHOLD

        settings = self.settings.check
        if settings.similarity is None and "googlenews" in Path(self.settings.vectors).name.lower():
            return settings.changed(similarity=GOOGLE_NEWS_THRESHOLD)
        return settings

    def _score(self) -> None:
        from subevent.kg import candidates, semantic_check
        from subevent.models.scorer.confidence import load_judge

        self.require_usable_server()
        settings = self._check_settings()
        pairs = candidates.merged(self.mined_pairs("subevent"), self.imports().pairs("candidates"))
        found = len(pairs)
        removed: dict[str, int] = {}
        if settings.seed_rule:
            pairs, removed = candidates.seed_pairs(pairs)
        judge = load_judge(settings.scorer and len(pairs) > 0)
        checked, similarity = semantic_check.construct(pairs, self.word_vectors(), settings)
        with self.writing_graph("publish", None) as store:
            semantic_check.load(checked, store)
            edges = semantic_check.exported(checked, store)
        semantic_check.cluster(checked, edges, settings, self.settings.seed, self.settings.workers)
        checked.candidates = judge(checked.candidates)
        self.forget_stage("check")
        checked.save(self._check_folder)
        summary = {"inputs": self._check_inputs(), "found": found, "removed": removed, "similarity": similarity}
        self.record_stage("check", self.check_fingerprint(), summary)

    def _reported(self, counts: dict[str, Any]) -> dict[str, Any]:
        """Pass the counts on; if nothing was accepted, first say which threshold removed what."""
        summary = (self.stage_record("check") or {})["summary"]
        if not counts["subevents"] and (summary["found"] or self.corpus().sources):
            below = {f"confidence below {self.settings.check.threshold}, or rejected in review": counts["candidates"]}
            causes = "; ".join(f"{n:,} for {why}" for why, n in (summary["removed"] | below).items() if n)
            if causes:
                progress.log.warning("No pair was accepted. Of %s, removed: %s.", f"{summary['found']:,}", causes)
            else:
                progress.log.warning("No pair was accepted: no containment pattern joins two events in this text.")
        return {name: counts[name] for name in ("events", "candidates", "subevents", "before", "causes")}
