"""Small files in binary formats, for the readers' tests."""

import io
import tarfile
import zipfile

import openpyxl
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(members):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(list(row))
    book.save(file)
    return file.getvalue()


def pdf(*pages):
    """Each page is its lines, or None for a scan."""
    file = io.BytesIO()
    with rc_context({"pdf.use14corefonts": True}), PdfPages(file) as document:
        for lines in pages:
            figure = Figure((8, 11))
            if lines is None:
                figure.add_axes((0, 0, 1, 1)).imshow([[0, 1], [1, 0]], aspect="auto", interpolation="none")
                figure.axes[0].set_axis_off()
            for i, line in enumerate(lines or []):
                figure.text(0.1, 0.95 - i / 60, line, weight="medium")
            document.savefig(figure)
    return file.getvalue()


def word(*paragraphs, footnote=""):
    """Each paragraph is its text, or XML."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = "".join(each if each[0] == "<" else f"<w:p>{run(each)}</w:p>" for each in paragraphs)
    note = f'<w:footnote w:id="1"><w:p>{run(footnote)}</w:p></w:footnote>'
    return zipped(
        {
            "[Content_Types].xml": '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"/>',
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/footnotes.xml": f"<w:footnotes {space}>{note}</w:footnotes>",
        }
    )


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'
