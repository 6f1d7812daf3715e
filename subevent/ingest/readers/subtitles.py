"""Subtitles (SubRip, WebVTT, SubStation) as running text, since a cue may end anywhere in a sentence."""

import re
from collections.abc import Iterator

import pysubs2

from subevent.ingest.readers import limits
from subevent.ingest.readers.input_file import InputFile, reading_as
from subevent.ingest.readers.prose import is_finished
from subevent.ingest.readers.records import Entry, RawDocument, ReadOptions, Report

_NOT_SPEECH = re.compile(r"</?[A-Za-z\d][^<>]*>|♪|^\s*(?:-+|>>+|&gt;&gt;)")
_BRACKETED = re.compile(r"\[[^\[\]]*\]")
_NOT_A_CUE = re.compile(r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*\n(?:.+\n)*|.+\n(?=[\d:.]+ --> ))")
_CARRIED_OVER = re.compile(r"(?:\.\.\.|…)\n(?:\.\.\.|…)? ?(?=[a-z])")
_PAUSE_MILLISECONDS = 2000


def entries(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Entry]:
    written = re.sub(r"\r\n?", "\n", file.whole_text(limits.RECORD_CHARACTERS))
    with reading_as("subtitle", file.name):
        # pysubs2 would add WebVTT's comments and cue names to the cue before them.
        cues = pysubs2.SSAFile.from_string(_NOT_A_CUE.sub("", written) if written[:6] == "WEBVTT" else written)
    has_stops = any(is_finished(cue.plaintext) for cue in cues)
    pieces, last, end = [], "", 0
    for cue in cues.get_text_events():
        for line in cue.plaintext.splitlines():
            line, captions = _BRACKETED.subn("", line)
            report.dropped.update(["caption in brackets"] * captions)
            line = _NOT_SPEECH.sub("", line).strip()
            if line and line != last:  # rolling captions repeat the line before
                paused = not has_stops and cue.start - end > _PAUSE_MILLISECONDS
                pieces += ["\n\n" if paused else "\n" if is_finished(last) else " ", line]
                last, end = line, cue.end
    yield Entry(1, RawDocument("", None, None, _CARRIED_OVER.sub(" ", "".join(pieces)).strip()))
