"""A collection that grows, changes and shrinks gives the graph of one that was built at once."""

import logging
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subevent.errors import InputError
from subevent.files import discard
from subevent.ingest import block_writer, patterns
from subevent.ingest.patterns import Patterns
from subevent.ingest.spacy_parser import SpacyParser
from subevent.stages.ingest import INGEST, mined_pairs
from subevent.stages.runner import running
from subevent.stages.statements import STATEMENTS, all_statements
from subevent.workspace.contents import word_vectors
from tests.newsroom import (
    STORIES,
    contents,
    corpus_of,
    dump,
    fresh_graph,
    mined,
    new_project,
    stored_text,
    story_files,
    story_table,
    workspace_of,
)

stories = st.lists(st.sampled_from(sorted(STORIES)), min_size=1, max_size=4, unique=True)
changes = st.lists(st.tuples(st.sampled_from("abc"), st.none() | stories), min_size=1, max_size=6)


def supports(project):
    return {
        (source, target): n
        for source, target, n in mined_pairs(workspace_of(project), "subevent")["source", "target", "support"].rows()
    }


def test_ingesting_twice_changes_nothing(tmp_path):
    files, project = story_files(tmp_path, "attack", "riot"), new_project(tmp_path / "p")
    first, before = project.ingest(files), contents(project.folder)
    second = project.ingest([*files, tmp_path / "." / "attack.txt"])
    assert [list(row.items()) for row in second.rows] == [list(row.items()) for row in first.rows]
    assert first.rows[0] == {"documents": 2, "sentences": 4, "subevent_pairs": 4, "before_pairs": 0, "causes_pairs": 0}
    assert contents(project.folder) == before


@settings(max_examples=20)
@given(changes=changes, block=st.sampled_from([1, 3, 5000]))
def test_any_history_equals_its_end_state(tmp_path_factory, changes, block):
    """A file is written, rewritten or removed at each step."""
    root = tmp_path_factory.mktemp("history")
    grown, held = new_project(root / "grown"), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(block_writer, "BLOCK_SENTENCES", block)
        for file, names in [("a", ["riot"]), *changes]:
            path = root / f"{file}.jsonl"
            if names:
                held[path] = names
                story_table(path, *names)
                if {"removed": path.name} in (grown.removed() if (grown.folder / "corpus").exists() else []):
                    grown.undo_remove(path)
                grown.ingest(path)
            elif held.pop(path, None):
                grown.remove(path, everything=True)
    at_once = new_project(root / "at once")
    at_once.ingest(sorted(held, reverse=True))
    assert mined(grown) == mined(at_once)
    text, kept = stored_text(grown.folder), " ".join(STORIES[name] for names in held.values() for name in names)
    for sentence in (each for story in STORIES.values() for each in story.split(". ")):
        assert (sentence in text) == (sentence in kept)


def test_order_workers_and_blocks_do_not_change_the_graph(database, tmp_path, monkeypatch):
    files = story_files(tmp_path / "news", *STORIES)
    expected = fresh_graph(database, tmp_path / "at once", files)
    with new_project(tmp_path / "grown") as project:
        project.build(files[:3:-1])
    monkeypatch.setattr(block_writer, "BLOCK_SENTENCES", 2)
    with new_project(tmp_path / "grown", workers=2) as project:
        project.build(tmp_path / "news")
        assert {row["state"] for row in project.status()} == {"built"}
    assert dump(database) == expected
    assert any("embedding" in line for line in expected)


def test_no_sentence_is_parsed_twice_even_when_a_later_file_teaches_a_noun(tmp_path, monkeypatch):
    parsed, parse = Counter(), SpacyParser.parse
    monkeypatch.setattr(SpacyParser, "parse", lambda self, texts: parsed.update(texts) or parse(self, texts))
    project = new_project(tmp_path / "p")
    project.ingest(story_table(tmp_path / "a.jsonl", "crash", "attack", "storm"))
    assert not any("flashmob" in parent for parent, _ in supports(project))
    project.ingest(story_files(tmp_path, "echo", "hobby"))
    assert any("flashmob" in parent for parent, _ in supports(project))
    project.ingest(story_table(tmp_path / "a.jsonl", "riot", "crash", "attack"))
    new_project(tmp_path / "p", ingest={"block_nouns": ["riot"]}).ingest()
    assert set(parsed.values()) == {1}
    assert "The weather was mild on Sunday." not in parsed


def test_a_new_noun_or_name_has_only_the_sentences_that_hold_it_read_again(tmp_path, monkeypatch):
    earlier = [
        "Two soldiers died during the Peacekeeping operation.",
        "A nurse fainted during the long operation.",
        "A boy broke windows in the flash-mobs.",
        "A boy broke windows in the kitchen.",
    ]
    name = "{} hurt a man during a peacekeeping operation."
    later = [STORIES["hobby"], *(name.format(who) for who in ("Rebels", "Dogs", "Bandits"))]
    for file, texts in (("a.txt", earlier), ("b.txt", later)):
        (tmp_path / file).write_text("\n".join(texts))
    grown, at_once = new_project(tmp_path / "grown"), new_project(tmp_path / "at once")
    at_once.ingest([tmp_path / "a.txt", tmp_path / "b.txt"])
    grown.ingest(tmp_path / "a.txt")
    alone, tested, read = mined(grown), [], []
    may_match, hits = Patterns.may_match, Patterns.hits
    monkeypatch.setattr(Patterns, "may_match", lambda self, text: tested.append(text) or may_match(self, text))
    monkeypatch.setattr(Patterns, "hits", lambda self, tree, *rest: read.append(tree.text) or hits(self, tree, *rest))
    grown.ingest(tmp_path / "b.txt")
    assert mined(grown) == mined(at_once)
    assert ("[peacekeeping operation]", "soldier [die]") in supports(grown)
    assert set(earlier) & set(tested) == {earlier[2]}
    assert earlier[0] in read and earlier[1] not in read
    discard(grown.folder / "corpus" / "parses")
    grown.remove(tmp_path / "b.txt")
    assert mined(grown) == alone


def test_annotate_knows_the_nouns_that_the_corpus_taught(tmp_path):
    project, (hobby, crash) = new_project(tmp_path / "p"), story_files(tmp_path, "hobby", "crash")
    assert "[flashmob]" not in {row["phrase"] for row in project.annotate(crash).rows}
    project.ingest(hobby)
    assert "[flashmob]" in {row["phrase"] for row in project.annotate(crash).rows}


def test_edited_copies_of_a_story_do_not_inflate_support(tmp_path):
    core = "militants in three trucks killed ten people during the attack on the village market last week"
    copies = [f"Officials said {core}.", f"On Monday, police said that {core}, Reuters reported.", f"Some  {core}!"]
    (tmp_path / "wire.txt").write_text("\n".join([*copies, *copies]))
    project = new_project(tmp_path / "p")
    project.ingest(tmp_path / "wire.txt")
    [pair] = supports(project)
    assert supports(project)[pair] == 1
    (tmp_path / "other.txt").write_text("Bandits killed people during an attack on a market.")
    project.ingest(tmp_path / "other.txt")
    assert supports(project)[pair] == 2


def test_a_corrected_tree_replaces_the_earlier_one(tmp_path):
    def write(lemma):
        tokens = [
            "Troops troop NOUN 2 nsubj",
            f"burned {lemma} VERB 0 root",
            "houses house NOUN 2 obj",
            "during during ADP 6 case",
            "the the DET 6 det",
            "war war NOUN 2 obl",
        ]
        rows = ("{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n".format(i, *token.split()) for i, token in enumerate(tokens, 1))
        (tmp_path / "a.conllu").write_text("".join(rows) + "\n")
        return tmp_path / "a.conllu"

    project = new_project(tmp_path / "p")
    project.ingest(write("bury"))
    assert supports(project) == {("[war]", "[bury] house"): 1}
    project.ingest(write("burn"))
    (tmp_path / "a.txt").write_text("Troops burned houses during the war")
    project.ingest(tmp_path / "a.txt")
    assert supports(project) == {("[war]", "[burn] house"): 1}


def test_a_removed_document_takes_its_evidence_and_can_come_back(database, tmp_path):
    table = story_table(tmp_path / "news.jsonl", "attack", "echo")
    without = fresh_graph(database, tmp_path / "without", table)
    with new_project(tmp_path / "p") as project:
        project.build(story_table(table, "attack", "storm", "echo"))
        whole = dump(database)
        assert project.remove("news.jsonl#storm") == {"documents": 1, "imported_files": 0}
        assert "Winds" not in str(dump(database)) + stored_text(project.folder)
        assert project.undo_remove("news.jsonl#storm") == {"documents": 1}
        project.build()  # the same edges as the embeddings were trained on, but on new nodes
        assert dump(database) == whole
        project.build(story_table(table, "attack", "echo"))
        assert dump(database) == without


def test_the_last_document_leaves_nothing(database, tmp_path):
    with new_project(tmp_path / "p") as project:
        project.build(story_files(tmp_path / "news", "attack", "riot"))
        assert project.remove(tmp_path / "news", everything=True)["documents"] == 2
        assert dump(database) == []
        project.build()
        assert project.query("MATCH (n:Event) RETURN count(n) AS n") == [{"n": 0}]
        assert not any(b"protester" in content for content in contents(project.folder).values())
        assert "protester" not in stored_text(project.folder)


def test_events_lose_their_vectors_when_no_edge_is_accepted(database, tmp_path):
    with new_project(tmp_path / "p") as project:
        project.build(story_files(tmp_path, "attack"))
    assert "embedding" in str(dump(database))
    (tmp_path / "verdicts.csv").write_text(
        "parent,child,verdict\n[attack],[kill] people,no\n[attack],[wound] soldier,no\n"
    )
    with new_project(tmp_path / "p") as project:
        project.review(files=tmp_path / "verdicts.csv")
        project.build()
    assert "[attack]" in str(dump(database))
    assert "embedding" not in str(dump(database))


def test_keep_models_encodes_new_events_and_keeps_the_old_vectors(database, tmp_path):
    def vectors():
        rows = database.read("MATCH (n:Event) WHERE n.embedding IS NOT NULL RETURN n.phrase, n.embedding")
        return dict(row.values() for row in rows)

    with new_project(tmp_path / "p") as project:
        project.build(story_files(tmp_path, "attack", "riot"))
        first = vectors()
        project.build(story_files(tmp_path, "vote"), keep_models=True)
        assert "[election]" in vectors().keys() - first.keys()
        assert all(vectors()[phrase] == vector for phrase, vector in first.items())
        assert {row["phrase"] for row in project.similar("[attack]", 0)} == vectors().keys() - {"[attack]"}
        project.remove(tmp_path / "vote.txt")
        project.build(keep_models=True)
        assert vectors() == first
        project.undo_remove(tmp_path / "vote.txt")
        project.build()
        assert vectors()["[attack]"] != pytest.approx(first["[attack]"], abs=1e-5)


def test_remove_takes_only_what_it_names(tmp_path):
    project = new_project(tmp_path / "work" / "p")
    project.ingest(story_files(tmp_path / "news", "attack") + story_files(tmp_path / "news-old", "riot"))
    before = contents(project.folder)
    for wrong in ("", tmp_path / "work", [tmp_path / "news", "nothing#1"]):
        with pytest.raises(InputError, match="nothing was removed"):
            project.remove(wrong)
    assert contents(project.folder) == before
    project.remove(tmp_path / "news")
    assert corpus_of(project).documents().collect()["id"].to_list() == ["../news-old/riot.txt#1"]


def test_a_file_that_has_gone_or_turned_bad_keeps_its_documents(tmp_path, caplog):
    project = new_project(tmp_path / "p")
    attack, riot, _ = story_files(tmp_path / "news", "attack", "riot", "war")
    project.ingest(tmp_path / "news")
    before = mined(project)
    attack.unlink()
    riot.write_text("")
    with caplog.at_level(logging.INFO, "subevent"):
        assert list(map(str, project.ingest(tmp_path / "news").skipped)) == [f"{riot}: is empty"]
    assert "news/attack.txt" in caplog.text
    assert mined(project) == before


def test_statements_that_were_read_from_the_hits_of_older_rules_are_completed(tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text("Two soldiers died during the battle.\nProtesters burned tyres amid the riot.\n")
    project, may_match = new_project(tmp_path / "p", workers=1), Patterns.may_match

    def parents_after(*stages):
        with running(workspace_of(project)) as runner:
            for stage in stages:
                runner.update(stage, force=True)
        return set(all_statements(workspace_of(project)).collect().filter(relation="subevent")["source"])

    with monkeypatch.context() as older:
        older.setattr(Patterns, "may_match", lambda self, text: "amid" not in text and may_match(self, text))
        older.setattr(patterns, "VERSION", 0)
        project.ingest(tmp_path / "a.txt")
    assert parents_after(STATEMENTS) == {"[battle]"}
    assert parents_after(INGEST, STATEMENTS) == {"[battle]", "[riot]"}


def test_a_renamed_file_is_not_counted_twice(tmp_path):
    grown, at_once = new_project(tmp_path / "grown"), new_project(tmp_path / "at once")
    grown.ingest(story_files(tmp_path / "inbox", "attack", "riot"))
    archive = (tmp_path / "inbox").rename(tmp_path / "archive")
    for project in (grown, at_once):
        project.ingest(archive)
    assert mined(grown) == mined(at_once)


def test_files_keep_their_names_apart_after_the_project_moves(tmp_path):
    [old] = story_files(tmp_path / "here", "attack")
    new_project(tmp_path / "here" / "p").ingest(old)
    (tmp_path / "there").mkdir()
    (tmp_path / "there" / "attack.txt").write_text(STORIES["riot"])
    project = new_project((tmp_path / "here" / "p").rename(tmp_path / "there" / "p"))
    assert project.ingest(old).rows[0]["documents"] == 1
    assert project.ingest([old, tmp_path / "there" / "attack.txt"]).rows[0]["subevent_pairs"] == 4


@pytest.mark.parametrize("source", ["corpus", "words.txt"])
def test_other_word_vectors(database, tmp_path, source):
    files = story_files(tmp_path, "attack", "riot", "echo", "war")
    with new_project(tmp_path / "p", vectors=source, check={"similarity": 0.95}) as project:
        (project.folder / "words.txt").write_text("4 3\nattack 1 0 0\nriot 1 0.1 0\nwar 0 1 0\nkill 0 0 1\n")
        project.build(files)
        assert word_vectors(workspace_of(project)).size == {"corpus": 100, "words.txt": 3}[source]
        assert project.similar("attack", 2)
        if source != "corpus":
            similar = project.query("MATCH (:Event {phrase: '[attack]'})-[:SIMILAR_TO]-(e) RETURN e.phrase AS phrase")
            assert similar == [{"phrase": "[riot]"}]
            (project.folder / source).write_text("1 3\nattack 1 0 0\n")
            assert {row["stage"]: row["state"] for row in project.status()}["check"] == "stale"
