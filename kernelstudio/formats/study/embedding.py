"""Stores a study inside a PNG, SVG, PDF, GIF or web page, where viewers ignore it, and reads it."""

import base64
import binascii
import hashlib
import io
import logging
import re
import struct
import zlib

from kernelstudio.errors import InputError
from kernelstudio.formats.study.study_file import SIZE_LIMIT, SUFFIX, dumps, loads
from kernelstudio.i18n import tr
from kernelstudio.study import Study

_PNG = b"\x89PNG\r\n\x1a\n"
_AFTER_HEADER = len(_PNG) + 25  # the first chunk is always the header, and always this long
# Its case marks it as optional, private and safe to copy. As a text chunk, a large study would
# make Pillow refuse the whole picture.
_CHUNK = b"ksTu"
_NAMESPACE = b"urn:kernelstudio:study"
_SVG_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:[?!].*?<)?(?:\w+:)?svg[\s>]", re.DOTALL)
# An editor may give the namespace another prefix.
_STUDY_ELEMENT = re.compile(rb"<(?:\w+:)?embedded-study(?:\s[^<>]*)?>([^<]*)")
_SVG_PROLOGUE_LIMIT = 4096  # bytes of declarations and comments before <svg>
_PDF_HEADER = (
    "%PDF-1.4"  # as matplotlib writes it; pypdf would claim 1.3, which has no transparency
)
_PDF_END = re.compile(rb"startxref\s+\d+\s+%%EOF")
_PDF_END_LIMIT = 1024  # bytes from the end, within which readers look for it
ATTACHMENT = f"study{SUFFIX}"
_ATTACHMENT_LIMIT = 75_000_000  # bytes; pypdf reads back no larger one
_LARGE = 5_000_000  # bytes, past which the quickest compression saves seconds
_OTHER_PICTURES = (b"\xff\xd8\xff", b"GIF87a")
_GIF = b"GIF89a"
_GIF_EXTENSION = b"!\xff\x0bKSTUDIO 1.0"  # an application's own data, which has an 11-byte name
_GIF_BLOCK = 255  # the most bytes in one piece of that data
PAGE_START = "<!DOCTYPE html><!-- Made by Kernel Studio -->"


def into_png(png: bytes, study: Study) -> bytes:
    body = _CHUNK + _deflated(study)
    chunk = struct.pack(">I", len(body) - len(_CHUNK)) + body + struct.pack(">I", zlib.crc32(body))
    return png[:_AFTER_HEADER] + chunk + png[_AFTER_HEADER:]


def into_svg(svg: bytes, study: Study) -> bytes:
    text = base64.encodebytes(_deflated(study))
    element = b'<embedded-study xmlns="%b">\n%b</embedded-study>\n' % (_NAMESPACE, text)
    return svg.replace(b"</metadata>", element + b"</metadata>", 1)


def into_html(page: bytes, study: Study) -> bytes:
    element = b"<embedded-study hidden>\n%b</embedded-study>\n"
    return page.replace(b"</body>", element % base64.encodebytes(_deflated(study)) + b"</body>")


def into_gif(gif: bytes, study: Study) -> bytes:
    """Adds the study after the GIF's last frame, and before the byte that ends the file."""
    data = _deflated(study)
    blocks = (data[start : start + _GIF_BLOCK] for start in range(0, len(data), _GIF_BLOCK))
    counted = (bytes([len(block)]) + block for block in (*blocks, b""))
    return b"".join([memoryview(gif)[:-1], _GIF_EXTENSION, *counted, gif[-1:]])


def into_pdf(pdf: bytes, study: Study) -> bytes:
    """Adds the study as an attachment, which a PDF reader can also save as a study file."""
    from pypdf import PdfWriter
    from pypdf.generic import ByteStringObject

    writer, output = PdfWriter(clone_from=io.BytesIO(pdf)), io.BytesIO()
    writer.pdf_header = _PDF_HEADER
    text = dumps(study)
    if len(text) > _ATTACHMENT_LIMIT:
        message = tr(
            "The study is larger than the limit of {limit} MB. Use fewer points or scenes."
        )
        raise InputError(message.format(limit=_ATTACHMENT_LIMIT // 10**6))
    writer.add_attachment(ATTACHMENT, text).checksum = ByteStringObject(_checksum(text))
    writer.write(output)
    return output.getvalue()


def embedded_study(data: bytes) -> Study | None:
    """Returns the study inside a figure, or None if `data` is not a figure.

    Raises InputError for a figure whose study is missing or damaged.
    """
    if data.startswith(_PNG):
        study = _from_png(data)
    elif data.startswith(b"%PDF-"):
        study = _from_pdf(data)
    elif _SVG_START.match(data, 0, _SVG_PROLOGUE_LIMIT) or data.startswith(PAGE_START.encode()):
        study = _from_markup(data)
    elif data.startswith(_GIF):
        study = _from_gif(data)
    elif data.startswith(_OTHER_PICTURES):
        study = None
    else:
        return None
    if study is None:
        message = tr(
            "There is no study inside this figure. By default, a figure is exported without its"
            " study if the data were imported or the answer is hidden. Open the study file"
            " instead."
        )
        raise InputError(message)
    return loads(study)


def _from_png(png: bytes) -> bytes | None:
    # zlib's checksum verifies the study, so it can be read even if the rest of the file is damaged.
    start = png.find(_CHUNK + b"x")  # the first byte of a zlib stream
    return None if start < 0 else _inflated(png[start + len(_CHUNK) :])


def _from_gif(gif: bytes) -> bytes | None:
    if (start := gif.rfind(_GIF_EXTENSION)) < 0:
        return None
    # Every block but the last is full, so the length bytes are evenly spaced.
    data = bytearray(gif[start + len(_GIF_EXTENSION) :])
    del data[:: _GIF_BLOCK + 1]
    return _inflated(bytes(data))


def _from_markup(text: bytes) -> bytes | None:
    # No XML parser: it would hold a large drawing in memory, and expand its entities.
    if not (found := _STUDY_ELEMENT.search(text)):
        return None
    try:
        return _inflated(base64.b64decode(found[1]))
    except binascii.Error:
        raise _damaged() from None


def _from_pdf(pdf: bytes) -> bytes | None:
    from pypdf import PdfReader

    unreadable = InputError(
        tr(
            "The PDF is damaged or locked, so no study can be read from it. Open the study file"
            " instead."
        )
    )
    if not _PDF_END.search(pdf[-_PDF_END_LIMIT:]):  # pypdf would search back byte by byte
        raise unreadable
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # we give our own message
    try:
        # Strict, because repairing a large damaged file takes minutes.
        attachments = PdfReader(io.BytesIO(pdf), strict=True).attachment_list
        found = next((each for each in attachments if each.name == ATTACHMENT), None)
        if found is None:
            return None
        # pypdf gives a string as text whenever its bytes happen to decode.
        study, stated = found.content, getattr(found.checksum, "original_bytes", None)
    except Exception:  # pypdf answers a malformed file with any kind of error
        raise unreadable from None
    if stated not in (None, _checksum(study)):
        raise _damaged()
    return study


def _checksum(study: bytes) -> bytes:
    return hashlib.md5(study, usedforsecurity=False).digest()  # the one that PDF specifies


def _deflated(study: Study) -> bytes:
    text = dumps(study)
    return zlib.compress(text, 1 if len(text) > _LARGE else zlib.Z_DEFAULT_COMPRESSION)


def _inflated(data: bytes) -> bytes:
    """Decompresses a study. It stops just past the size limit, which `loads` then reports."""
    stream = zlib.decompressobj()
    try:
        study = stream.decompress(data, SIZE_LIMIT + 1)
    except zlib.error:
        raise _damaged() from None
    if not stream.eof and len(study) <= SIZE_LIMIT:
        raise _damaged()
    return study


def _damaged() -> InputError:
    return InputError(tr("The study inside this figure is damaged. Open the study file instead."))
