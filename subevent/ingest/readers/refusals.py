"""Formats that are known and not read, each with its name and what to do about it."""

import re

import filetype

_AS_TABLE = "export its table as CSV or Parquet"
_AS_DOCUMENT = "save it as .docx, PDF or plain text"
_AS_RECORDS = "convert it to JSON Lines or CSV"
_BY_SUFFIX = {
    ".xlsb": ("a binary Excel workbook", "save it as .xlsx or CSV"),
    ".pptx": ("a PowerPoint file", "save it as PDF"),
    ".msg": ("an Outlook message", "save it as .eml"),
    ".emlx": ("an Apple Mail message", "export the mailbox as mbox"),
    ".pages": ("an Apple Pages document", _AS_DOCUMENT),
    ".numbers": ("an Apple Numbers workbook", "export it as .xlsx or CSV"),
    ".ipynb": ("a Jupyter notebook", "export it as Markdown"),
    ".tex": ("LaTeX source", "compile it, and give the PDF"),
    ".bib": ("a BibTeX file", _AS_RECORDS),
    ".ris": ("an RIS file of references", _AS_RECORDS),
    ".sql": ("an SQL dump", _AS_TABLE),
    ".sas7bdat": ("a SAS data set", _AS_TABLE),
    ".dta": ("a Stata data set", _AS_TABLE),
    ".rds": ("an R data file", _AS_TABLE),
    ".rdata": ("an R data file", _AS_TABLE),
    ".svg": ("an SVG image", "give the text itself"),
    ".yaml": ("YAML", _AS_RECORDS),
    ".yml": ("YAML", _AS_RECORDS),
    ".toml": ("TOML", _AS_RECORDS),
    ".css": ("a style sheet", "give the page itself"),
}
_BY_START = {
    rb"\xd0\xcf\x11\xe0": (
        "an older Word, Excel or PowerPoint file (.doc, .xls, .ppt), or one with a password",
        "save it as .docx, .xlsx or PDF, without a password",
    ),
    rb"PK.{28}mimetypeapplication/vnd.oasis.opendocument": ("an OpenDocument file", "save it as .docx, .xlsx or PDF"),
    rb"PK.{28}mimetypeapplication/epub": ("an EPUB book", "convert it to plain text or HTML"),
    rb"!BDN": ("an Outlook mailbox", "export it as mbox"),
    rb"SQLite format 3": ("an SQLite database", _AS_TABLE),
    rb".{4}Standard (Jet|ACE) DB": ("an Access database", _AS_TABLE),
    rb"ARROW1|\xff{4}.{2}\x00\x00\x10\x00": ("an Arrow or Feather file", _AS_TABLE),
    rb"Obj\x01": ("an Avro file", _AS_TABLE),
    rb"\x89HDF": ("an HDF5 file", _AS_TABLE),
    rb"\$FL[23]@": ("an SPSS data set", _AS_TABLE),
    rb"\x80[\x02-\x05]": ("a Python pickle", _AS_TABLE),
    rb"%!PS": ("PostScript", "convert it to PDF"),
    rb"(%[^\n]*\n|\s){0,40}\\documentclass": _BY_SUFFIX[".tex"],
    rb"\[?\{'[^'\n]+': ": ("Python's printed form of records", "write them with json.dumps"),
    rb"(%[^\n]*\n|\s){0,200}+@(?i:relation) ": ("a Weka ARFF file", _AS_TABLE),
    rb"\s*TY  - [A-Z]": _BY_SUFFIX[".ris"],
    rb"\s*PMID- \d": ("a MEDLINE file of references", "export them as PubMed XML"),
    rb"(--\s+)?-- (MySQL|MariaDB|PostgreSQL database) dump": _BY_SUFFIX[".sql"],
    rb"\d:\d\d:\d\d\.\d{3},\d:\d\d": ("a YouTube SBV file", "download the subtitles as .srt or .vtt"),
    rb"(<\?[^>]*>\s*)*<root>\s*<document>.{0,500}<sentences>": ("CoreNLP's XML", "give it -outputFormat conllu"),
    rb"BEGIN:V(CALENDAR|CARD)": ("a calendar or address book", _AS_RECORDS),
    rb"(<\?[^>]*>\s*)*<mediawiki\b": (
        "a MediaWiki XML dump of wiki markup",
        "run WikiExtractor on it, and give the files that it writes",
    ),
    rb"(<\?[^>]*>\s*)*<\?mso-application": ("Microsoft Office XML", "save it as .docx or .xlsx"),
}
_BY_MEDIA_TYPE = {
    "image": "if it shows text, run OCR on it",
    "audio": "give a transcript or subtitles",
    "video": "give a transcript or subtitles",
}


def known_refusal(suffix: str, sample: bytes) -> str | None:
    """Return why a file is not read, as the rest of a sentence about it, if its extension or first bytes say so."""
    by_start = (each for start, each in _BY_START.items() if re.match(start, sample, re.DOTALL))
    found = _BY_SUFFIX.get(suffix) or next(by_start, None)
    return found and f"is {found[0]}, which is not read; {found[1]}"


def binary_refusal(sample: bytes, encoding: str | None) -> str:
    """Return why bytes that are not text cannot be read, as the rest of a sentence about their file."""
    if known := known_refusal("", sample):
        return known
    if kind := filetype.guess(sample):
        advice = _BY_MEDIA_TYPE.get(kind.mime.partition("/")[0], "unpack it, or convert it to plain text or CSV")
        return f"is a {kind.extension.upper()} file ({kind.mime}), which is not read here; {advice}"
    expected = encoding or "UTF-8, UTF-16 with a byte-order mark or Windows-1252"
    return f"is binary, or text in something other than {expected}; convert it, or give --encoding, such as utf-16-le"
