"""Bytes as text."""

import chardet

from tcm_diag.messages import Message
from tcm_diag.problems import InputError, Problem

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "gb18030", "big5", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def decode(content: bytes, encoding: str | None, source: str) -> tuple[str, str]:
    """The text, and its encoding."""
    if encoding is None:
        encoding = chardet.detect(
            content, include_encodings=_ENCODINGS, max_bytes=len(content) + 1, no_match_encoding=None
        )["encoding"]
    if encoding is None:
        raise _unknown_encoding(source)
    try:
        return content.decode(encoding).lstrip("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise InputError(
            "{file} cannot be read as {encoding}. Give another --encoding, such as utf-8 or gb18030.",
            file=source,
            encoding=encoding,
        ) from None


def _unknown_encoding(source: str) -> InputError:
    sentence = Message(
        "{file} is not text in a known encoding. Give --encoding, or save it as CSV UTF-8 or xlsx.",
        file=source,
    )
    question = Message("{file} is not text in a known encoding. Save it as CSV UTF-8 or xlsx.", file=source)
    return InputError.of([Problem("bad_input", sentence, stops=True, option="encoding", question=question)])
