"""The words that decide whether what depends on them happened. `factuality` applies them.

The verb classes follow Karttunen (1971), "Implicative verbs".
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


IMPLYING = _words(
    "manage able begin start continue keep resume proceed appear seem bother get dare happen succeed allow permit let "
    "enable prove go come be remember"
)
"""The complement happened, and did not if the word is negated: "managed to land"."""

ENTAILING = _words(
    "force compel oblige cause make lead help have choose elect opt decide see hear watch observe notice feel find "
    "witness show report say know believe determine confirm reveal admit use tend serve rush hasten prompt send leave "
    "finish end turn first last only quick lucky fortunate"
)
"""The complement happened, unless the word is negated, when nothing follows: "was forced to land"."""

NEGATING = _words(
    "fail refuse decline neglect forget omit unable unwilling powerless helpless incapable impossible avoid refrain "
    "abstain prevent failure refusal inability yet unsuccessful"
)
"""The complement did not happen: "failed to climb"."""

FORBIDDING = _words("forbid prohibit ban bar unlikely illegal unlawful")
"""The complement should not or will not happen."""

HINDERING = (
    NEGATING
    | FORBIDDING
    | _words("stop keep block deter discourage dissuade restrain save spare exempt protect preclude")
)
"""With "from", the complement did not happen: "stopped them from entering"."""

EXPECTING = _words(
    "expect plan schedule slate set due likely intend promise vow pledge agree require need must ought predict "
    "forecast anticipate recommend advise instruct order urge demand ensure poised about prepare certain sure bound "
    "necessary essential important"
)
"""The complement will or should happen."""

DOUBTING = _words(
    "deny dispute doubt reject refute rebut dismiss disprove debunk discount contest disagree retract question wonder "
    "ask pretend imagine suppose speculate surmise theorize hypothesize guess suspect fear worry wish hope dream "
    "assume presume think allege accuse lie consider contemplate propose suggest risk threaten want seek request "
    "simulate feign fake rule_out false untrue wrong incorrect unfounded baseless unclear uncertain unknown unsure "
    "acquit exonerate absolve fabricate invent disbelieve "
    "doubtful unlikely improbable impossible possible conceivable afraid concerned"
)
"""The complement is denied, asked about or only supposed."""

DOUBTING_NOUNS = _words(
    "claim allegation accusation assertion suggestion rumor rumour myth lie hoax theory hypothesis idea notion belief "
    "speculation suspicion assumption impression denial doubt question possibility potential chance likelihood "
    "probability prospect risk danger hazard threat fear worry concern hope plan proposal plot call demand request "
    "charge count warning prevention avoidance ban prohibition protection cancellation postponement simulation "
    "brink verge lack absence preparation anticipation need"
)
"""The same, for what follows "that", "of", "for" or "against": "rumours of a coup"."""

AVERTING = _words(
    "prevent avoid avert cancel postpone escape foil thwart ban prohibit forbid deter preclude forestall resist "
    "call_off stave_off head_off ward_off minimize minimise oppose lack"
)
"""An event that is the object did not take place: "averted a strike"."""

FORGOING = AVERTING | _words("stop cease quit abandon give_up miss skip delay defer put_off hold_off")
"""What follows in -ing does not go on, or not then: "stopped breathing", "put off leaving"."""

SUPPORTING = _words(
    "experience suffer sustain undergo perform conduct execute initiate stage have do make take begin start continue"
)
"""The verb adds nothing to an event that is its object: "suffered a stroke"."""

OCCURRING = _words("occur happen erupt begin start continue come ensue arise follow")
"""The verb says only that its subject happened."""

PRESUPPOSING = _words("know realize realise notice regret forget aware unaware mention disclose")
"""The complement happened even if the word is negated: "did not notice that the door had opened"."""

SUPPOSING_MARKS = _words("if unless whether lest provided providing assuming supposing suppose")
DOUBTING_ADVERBS = _words(
    "almost nearly hardly scarcely rarely seldom possibly perhaps maybe allegedly supposedly purportedly conceivably "
    "potentially hypothetically"
)
DISCREDITING_ADVERBS = _words("falsely wrongly incorrectly erroneously mistakenly inaccurately")
"""What is said or believed in this way is untrue."""

DOUBTING_ADJECTIVES = _words(
    "fewer fewest less least little reduced decreased diminished lower possible potential alleged suspected supposed "
    "purported hypothetical imaginary rumored rumoured threatened feared would-be cancelled canceled "
    "averted avoided prevented postponed"
)
WEAK_EVIDENCE = _words("unconfirmed unverified unproven unsubstantiated insufficient inconclusive scant weak")
"""A report or proof of this kind leaves its content open."""
EXPECTING_ADJECTIVES = _words("planned proposed upcoming forthcoming impending imminent future scheduled expected")
