import pytest

ENGLISH = "Police fired tear gas during the riot."


@pytest.mark.parametrize(
    ("junk", "reason"),
    [
        ("Die Polizei setzte in der Stadt Tränengas ein, als die Menge Steine warf.", "not English"),
        ("La polizia ha sparato in aria durante la protesta in piazza.", "not English"),
        ("De politie was in de stad en heeft tijdens de rellen geschoten.", "not English"),
        ("Poliisi käytti kyynelkaasua mellakan aikana.", "not English"),
        ("Полиция применила газ во время беспорядков.", "not English"),
        ("警方在骚乱中发射了催泪瓦斯。", "not English"),
        ("riot police protest tear gas arrests news video photos\n" * 4, "unpunctuated"),
        ("So we went there and then they fired during the riot you know " * 20 + "ok.", "unpunctuated"),
        ("Deaths during the war 1914 1,200 1915 3,400 1916 5,100.", "flattened table"),
        ("Killed in action 12 Wounded in battle 40 Lost 3 Held 7 Total 62", "flattened table"),
        ("| Event | Killed during the raid |\n| Raid | None |", "flattened table"),
        ("Raid\tKilled during the raid\tNone", "flattened table"),
        ("Troops fired, " + "and the crowd ran, " * 60 + "and left.", "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_junk_is_dropped_and_the_prose_beside_it_kept(junk, reason, read, report):
    assert read("a.txt", f"{ENGLISH}\n\n{junk}\n\n{ENGLISH}")[0].sentences == [ENGLISH] * 2
    assert (set(report.dropped), report.skipped) == ({reason}, [])


@pytest.mark.parametrize(
    "sentence",
    [
        "Police arrested Oscar de la Cruz in a raid.",
        "Six die in Ürümqi riots",
        "TROOPS FIRE DURING RIOT",
        "so we went there and then um they fired during the riot you know " * 4 + "and ran",
        "THE OPERATOR SAID THAT THE CRANE DROPPED ITS LOAD DURING THE LIFT AND THAT THE LOAD THEN ROLLED DOWN THE RAMP "
        "AND HIT A TRUCK BY THE GATE",
        "It isn't very likely, unless something larger happens.",
        "The attacks of 1993, 1995, 1998, 2000 and 2001 killed 3,000 people during the decade.",
    ],
)
def test_odd_english_is_kept(sentence, read):
    assert read("a.txt", sentence)[0].sentences == [sentence]


def test_a_foreign_document_leaves_nothing_but_its_plain_english(read, report):
    german = "Polizei in Berlin. Die Menge warf Steine und zündete Reifen an. Niemand wurde dabei schwer verletzt."
    assert read("a.txt", german) == []
    assert report.dropped == {"not English": 3}
    assert read("a.txt", f"{german} {german} {ENGLISH}")[0].sentences == [ENGLISH]
