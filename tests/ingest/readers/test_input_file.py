import bz2
import gzip
import lzma
import zlib

import pytest

from subevent.errors import InputError
from subevent.ingest.readers import limits
from subevent.ingest.readers.documents import read_documents
from subevent.ingest.readers.input_file import zstd
from subevent.ingest.readers.records import ReadOptions
from tests.ingest.readers.made import tarred, word, written_pdf, zipped

RECORD = b'{"id": "a", "text": "Troops fired."}\n'


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma), ("zst", zstd)])
def test_compressed_files_are_read_and_damaged_ones_refused(suffix, module, read):
    packed = module.compress(b"id,text\na,Troops fired.\n")
    assert read(f"a.csv.{suffix}", packed)[0].sentences == ["Troops fired."]
    assert read("no-extension", module.compress(RECORD))[0].key == "a"
    with pytest.raises(InputError, match="damaged or cut short"):
        read(f"a.csv.{suffix}", packed[:-9])


def test_the_members_of_a_zip_have_keys_of_their_own(read, report):
    members = {"b.jsonl": RECORD, "x/a.jsonl.gz": gzip.compress(RECORD), "a.png": bytes(99), "__MACOSX/._b": "junk"}
    assert [each.key for each in read("a.zip", zipped(members))] == ["b.jsonl/a", "x/a.jsonl.gz/a"]
    (skipped,) = report.skipped
    assert skipped.file.endswith("a.zip/a.png")
    with pytest.raises(InputError, match="no usable text"):
        read("b.zip", zipped({"a.png": bytes(99)}))
    with pytest.raises(InputError, match="damaged"):
        read("c.zip", "Troops fired.")


def test_what_unpacks_without_measure_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 100_000)
    text = b"Troops fired.\n" * 200_000
    for name, content in {
        "a.txt.xz": lzma.compress(text),
        "a.zip": zipped({"a.txt": text}),
        "b.zip": zipped({"a.txt": "Troops fired.", "b.txt.xz": lzma.compress(text)}),
        "a.zst": zstd.compress(text),
        "a.tgz": gzip.compress(tarred({"a.txt": text})),
        "a.docx": word(text.decode()),
        "a.pdf": written_pdf(zlib.compress(text), "/Filter /FlateDecode"),
        "b.pdf": written_pdf(zlib.compress(zlib.compress(text)), "/Filter [/FlateDecode /FlateDecode]"),
        "a.xlsx": zipped({"xl/sharedStrings.xml": text}),
    }.items():
        with pytest.raises(InputError, match="more than 200 times its size"):
            read(name, content)


def test_a_huge_line_is_skipped_alone(read, report, monkeypatch):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 100)
    assert len(read("a.jsonl", RECORD + b"x" * 350 + b"\n" + RECORD + b"{\n")) == 2
    assert [each.line for each in report.skipped] == [2, 4]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Café.", "“It’s over,” said Zoë – at a cost of €5.", "It cost £5 at 20°.", "Shots."])
def test_encodings_are_detected(encoding, text, read):
    assert read("a.txt", text.encode(encoding)) == read("b.txt", text, encoding="utf-8")


@pytest.mark.parametrize(
    ("encoding", "spaces"), [*(("utf-8", 2**20 - 6 - n) for n in range(4)), ("utf-16-be", 2**19 - 6)]
)
def test_a_character_at_the_end_of_the_sample_does_not_mislead_detection(encoding, spaces, read):
    documents = read(
        "a.txt", ("\ufeff" * (encoding != "utf-8") + " " * spaces + "The \U0001f525 hit the café.").encode(encoding)
    )
    assert documents[0].sentences == ["The \U0001f525 hit the café."]


@pytest.mark.parametrize(("title", "encoding"), [("扩党舶盾" * 3, "utf-8"), ("—" * 40, "cp1252")])
def test_unusual_characters_do_not_mislead_detection(title, encoding, read):
    text = f'id,title,text\n1,{title},"Police fired tear gas during the riot, and the café shut."\n'
    assert read("a.csv", text.encode(encoding))[0].title == title


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_never_guessed_at(encoding, read):
    with pytest.raises(InputError, match="with a byte-order mark"):
        read("a.txt", "The café shut.".encode(encoding))
    assert read("a.txt", "The café shut.".encode(encoding), encoding=encoding)[0].sentences == ["The café shut."]


def test_a_given_encoding_is_obeyed(read, report):
    assert read("a.txt", "Troops left Łódź.".encode("cp1250"), encoding="cp1250")[0].sentences == ["Troops left Łódź."]
    assert len(read("a.txt", b"Troops fired.\nThe caf\xe9 shut.\n", encoding="utf-8", lines=True)) == 1
    assert report.skipped[0].line == 2
    for name in ("klingon", "rot13"):
        with pytest.raises(InputError, match="not an encoding"):
            read("a.txt", "Troops fired.", encoding=name)


def test_a_missing_file_or_a_folder_is_an_error(tmp_path, report):
    with pytest.raises(InputError, match="No such file"):
        list(read_documents(tmp_path / "a.txt", ReadOptions(), report))
    with pytest.raises(InputError, match="not an ordinary file"):
        list(read_documents(tmp_path, ReadOptions(), report))


def test_zstd_with_the_long_window_of_large_dumps(read):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 28})
    assert read("dump.zst", packer.compress(RECORD) + packer.flush())[0].key == "a"


def test_korean_does_not_change_how_utf_8_is_read(read):
    assert read("a.csv", "title,text\n한국,The café shut at noon.\n")[0].title == "한국"


@pytest.mark.parametrize("name", ["a.tar", "a.tgz", "a.tar.zst", "piped"])
def test_a_tar_and_the_archives_in_it(name, read, report):
    members = {"./b.jsonl": RECORD, "c/d.zip": zipped({"e.jsonl": RECORD}), "._b": b"junk", "f.png": bytes(99)}
    pack = {"a.tar": bytes, "a.tar.zst": zstd.compress}.get(name, gzip.compress)
    assert [each.key for each in read(name, pack(tarred(members)))] == ["b.jsonl/a", "c/d.zip/e.jsonl/a"]
    assert [each.file.rpartition("/")[2] for each in report.skipped] == ["f.png"]


def test_a_tar_that_is_cut_or_damaged_between_members_is_refused(read):
    whole = tarred({"a.jsonl": RECORD, "b.jsonl": RECORD})
    for damaged in (whole[:1024], whole[:1100], whole[:1540], whole[:1024] + b"x" * 512 + whole[1536:]):
        with pytest.raises(InputError, match="damaged or cut short"):
            read("a.tar", damaged)


def test_archives_nest_only_so_far(read):
    content = zipped({"a.jsonl": RECORD})
    for _ in range(limits.NESTING):
        content = zipped({"inner.zip": content})
    with pytest.raises(InputError, match="inside more than 4 archives"):
        read("a.zip", content)


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "older Word.*save it as .docx"),
        ("slides", zipped({"[Content_Types].xml": "", "ppt/a.xml": ""}), "PowerPoint.*save it as PDF"),
        ("a.dat", b"SQLite format 3" + bytes(99), "SQLite.*export"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c" + bytes(99), "7Z.*unpack"),
        ("scan", b"\x89PNG\r\n\x1a\n" + bytes(99), "PNG.*OCR"),
        ("a.txt", "{'id': 1, 'text': 'Troops fired.'}", "Python's printed form.*json.dumps"),
        ("a.txt", "TY  - JOUR\nAB  - Troops fired.\nER  - ", "RIS"),
        ("a.xml", "<root><document><sentences></sentences></document></root>", "CoreNLP.*conllu"),
        ("paper", "% draft\n\\documentclass{article}", "LaTeX"),
        ("a.xml", '<?xml version="1.0"?>\n<mediawiki><page/></mediawiki>', "MediaWiki.*WikiExtractor"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_a_format_that_is_not_read_is_refused_by_its_name(name, content, named, read):
    with pytest.raises(InputError, match=named) as refusal:
        read(name, content)
    assert "--encoding" not in str(refusal.value)
