"""Decodes the bytes of a text file."""

from pycore.errors import DataError
from pycore.translation import translate

ENCODINGS = {
    "utf-8": "UTF-8",
    "gb18030": "Simplified Chinese (GBK)",
    "cp1252": "Western European (Windows-1252)",
    "utf-16": "UTF-16",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "mac-roman": "Western European (Mac)",
}
"""The display name of each codec that a student can choose."""

# A table has too little text to distinguish more encodings. Excel uses these in China and the UK.
_CANDIDATES = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252"]


def detect_encoding(data: bytes) -> str:
    """The most likely key of `ENCODINGS`.

    >>> detect_encoding("température".encode())
    'utf-8'
    """
    import chardet  # Imported here, so that only pages that read a file download it.

    result = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_CANDIDATES, compat_names=False
    )
    return (result["encoding"] or "utf-8").removesuffix("-sig")


def decode_text(data: bytes, encoding: str) -> str:
    """The text without its byte-order mark. No invalid byte is replaced or skipped."""
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise DataError(
            translate(
                "Unknown encoding={encoding!r}. Use a name such as 'cp1252'.", encoding=encoding
            )
        ) from None
    except UnicodeDecodeError as error:
        line_number = data.count(b"\n", 0, error.start) + 1
        raise DataError(
            translate(
                "Line {line_number} cannot be read as {encoding}. Choose another encoding, "
                "or save it as CSV again (in Excel: Save As, “CSV UTF-8”).",
                line_number=line_number,
                encoding=ENCODINGS.get(encoding, encoding),
            )
        ) from None
