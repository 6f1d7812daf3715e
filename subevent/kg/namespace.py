"""Namespaces, which let several graphs share a database.

In the namespace `news`, `:Event` is stored as `:Event_news`, `:BEFORE` as `:BEFORE_news`, and the index
`subevent_event_words` as `subevent_event_words_news`. Statements are written with the plain names, and
`Connection` rewrites each one when it runs.
"""

import re
from functools import lru_cache

from subevent.kg.schema import KEYS, RELATIONSHIPS

_NAME = "|".join([*KEYS, *RELATIONSHIPS])
_OURS = rf"""
    (?:[:|&]|\b(?i:IS)\s)[\s!(]*(?:{_NAME})\b(?!\.)    # in a label expression
  | \b(?i:INDEX|CONSTRAINT)\s+subevent_\w+            # an index in a command
  | \bdb\.[\w.]+\(\s*(?P<quote>["'])subevent_\w+      # an index as a procedure's first argument
"""
_TEXT = r"""  "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | `[^`]*` | //[^\n]* | /\*.*?\*/  """
_TOKEN = re.compile(rf"(?P<ours>{_OURS})(?(quote)(?P=quote))|{_TEXT}", re.VERBOSE | re.DOTALL)
_PATTERNS = re.compile(
    r"\bMATCH\b(.*?)(?=\b(?:WHERE|WITH|UNWIND|MATCH|CALL|CREATE|MERGE|SET|REMOVE|DELETE|FOREACH|RETURN)\b|\Z)",
    re.IGNORECASE | re.DOTALL,
)


def stored_name(name: str, namespace: str | None) -> str:
    """Return a label, type or index name as the database has it."""
    return f"{name}_{namespace}" if namespace else name


@lru_cache(maxsize=512)
def in_namespace(cypher: str, namespace: str | None) -> str:
    """Return Cypher with the graph's labels, types and indexes renamed. Strings, comments and `names` stay."""

    def renamed(token: re.Match[str]) -> str:
        return stored_name(token["ours"], namespace) + (token["quote"] or "") if token["ours"] else token[0]

    return _TOKEN.sub(renamed, cypher) if namespace else cypher


def without_text(cypher: str) -> str:
    """Return Cypher without its comments and the content of its strings, which are no part of what it reads."""
    return _TOKEN.sub(lambda token: token[0] if token["ours"] or token[0].startswith("`") else " ", cypher)


def matches_everywhere(cypher: str) -> bool:
    """Return whether a statement has a pattern that no label, type or earlier variable ties to one graph."""
    code = re.sub(r"\{[^{}()]*\}", " ", without_text(cypher))
    for clause in _PATTERNS.finditer(code):
        known = set(re.findall(r"\w+", code[: clause.start()]))
        for pattern in clause[1].split(","):
            variables = set(re.findall(r"[(\[]\s*(\w+)", pattern))
            if "(" in pattern and ":" not in pattern and known.isdisjoint(variables):
                return True
            known |= variables
    return False
