"""The sizes beyond which input is refused or left out, so that no file can exhaust memory or stall the parser."""

SENTENCE_CHARACTERS = 1_000
DOCUMENT_CHARACTERS = 5_000_000
RECORD_CHARACTERS = 20_000_000
"""A line, a table cell, or one document with its markup."""
WHOLE_FILE_BYTES = 256_000_000
"""The largest file in a format that cannot be streamed."""
NESTING = 4
"""How many archives and messages may lie one inside another."""
EXPANSION = 200
"""How many times its own size a compressed file may unpack to, once past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 64_000_000
