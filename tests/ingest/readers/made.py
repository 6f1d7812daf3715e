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


def written_pdf(stream, filters="", typed=""):
    """One page with the given content stream, and a form's field into which `typed` was typed."""
    font = "<< /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >>"
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [5 0 R] /DR {font} /DA (/F 9 Tf) >> >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Resources {font} /Contents 4 0 R /Annots [5 0 R] >>",
        f"<< /Length {len(stream)} {filters} >>\nstream\n{stream.decode('latin-1')}\nendstream",
        f"<< /Type /Annot /Subtype /Widget /FT /Tx /T (a) /V ({typed}) /F 4 /Rect [50 600 550 650] /DA (/F 9 Tf) >>",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF".encode("latin-1")
