"""Bytes as text."""

from charset_normalizer import from_bytes

from tcm_diag.problems import InputError

_ENCODINGS = ["utf_8", "gb18030", "big5", "utf_16", "utf_16_le", "cp1252"]


def decode(content: bytes, encoding: str | None, source: str) -> tuple[str, str]:
    """The text, and its encoding."""
    if encoding is None:
        # The default threshold takes a table of ticks for noise.
        match = from_bytes(content, threshold=1.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
        if match is None:
            raise InputError(
                "{file} is not text in a known encoding. Give --encoding, or save it as CSV UTF-8 or xlsx.",
                file=source,
            )
        return str(match).lstrip("\ufeff"), match.encoding
    try:
        return content.decode(encoding).lstrip("\ufeff"), encoding
    except (UnicodeError, LookupError):
        raise InputError(
            "{file} cannot be read as {encoding}. Give another --encoding, such as utf-8 or gb18030.",
            file=source,
            encoding=encoding,
        ) from None
