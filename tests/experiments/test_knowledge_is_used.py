"""Corpora in which only the subevent graph tells the answer, so that a system fails if its knowledge is unplugged."""

import random
from itertools import product

from subevent import Project
from tests.relation_corpora import STORIES, hieve_xml, write_encoder, write_pdtb
from tests.release.archive import unpack

VERBS = """walk jump shout paint cook climb push pull lift kick wash clean march dance laugh knock whistle hunt fish
sail row ski crawl bark cheer chant pray kneel feast drum weld plough pack print scream sprint swim wander wrestle
yell bake boil carve chew cough drill faint fold hammer juggle knit leap mow paddle polish rinse roast scrub sew
skate sneeze stir sweep whisper""".split()


def test_relations_follow_the_links(tmp_path):
    """Each pair of a parent and a verb is in one document, and a coin decides whether it is a subevent."""
    (corpus := tmp_path / "hieve").mkdir()
    coin, pairs = random.Random(0), []
    for number, (parent, start) in enumerate(product(STORIES, range(0, 60, 10))):
        some = VERBS[start : start + 10]
        text = f"The {parent} began. " + " ".join(f"People will {verb} there." for verb in some)
        events = [(parent, 4), *((verb, text.index(f" {verb} there") + 1) for verb in some)]
        children = coin.sample(range(10), 5)
        (corpus / f"article-{number:02}.xml").write_text(
            hieve_xml(text, events, [(1, 2 + i, "SuperSub") for i in children])
        )
        pairs += [(f"[{parent}]", f"[{some[i]}]") for i in children]
    unpack(tmp_path / "release")
    blind = str(tmp_path / "release" / "project" / "tiny-encoder")  # it knows none of these verbs
    settings = {"encoder": blind, "epochs": 6, "final_epochs": 0, "seeds": 1, "learning_rate": 0.01}
    knowledge = write_encoder(tmp_path / "encoder", pairs)
    project = Project(tmp_path / "project", relations=settings)
    rows = project.evaluate_relations(corpus, "hieve", systems=["base", "links"], knowledge=knowledge)
    f1 = {row["system"]: row["f1"] for row in rows if row["scope"] == "cross"}
    assert f1["base"] < 75 and f1["links"] > 90
    rows = project.evaluate_relations(
        corpus, "hieve", systems=["base", "knowledge"], knowledge=knowledge, train_documents=[0, 5]
    )
    alone, base, helped = (row for row in rows if row["scope"] == "cross")
    assert alone["f1"] > 80 and base["f1"] < 75 and helped["verdict"] == "gain"


def test_discourse_senses_follow_the_links(tmp_path):
    pairs, verbs = [], random.Random(0).sample(VERBS, len(VERBS))

    def second_sentence(event, sense):
        """Of two senses with like sentences, one has a subevent of the first sentence's event."""
        if sense.startswith(("Comparison", "Temporal")):
            return "Nobody agreed." if sense.startswith("Comparison") else "Night fell."
        verb = verbs.pop()
        if sense.startswith("Expansion"):
            pairs.extend((f"[{event}]", f"[{verb}] {thing}") for thing in VERBS[:20])
        return f"People will {verb} there."

    corpus = write_pdtb(tmp_path / "pdtb", second_sentence)
    settings = {"hidden_size": 4, "epochs": 40, "seeds": 2, "learning_rate": 0.05}
    rows = Project(tmp_path / "project", discourse=settings).evaluate_discourse(
        corpus, "pdtb", systems=["base", "links"], knowledge=write_encoder(tmp_path / "encoder", pairs)
    )
    f1 = {row["system"]: row["f1"] for row in rows if row["sense"] == "macro"}
    assert f1["base"] < 90 and f1["links"] == 100
