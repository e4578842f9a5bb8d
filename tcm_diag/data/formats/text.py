"""Bytes as text."""

from charset_normalizer import from_bytes

from tcm_diag.messages import InputError

_ENCODINGS = ["utf_8", "gb18030", "big5", "utf_16", "utf_16_le", "cp1252"]
# A short table can fit several encodings. The right one gives the characters of a TCM questionnaire.
_FAMILIAR = set("有无無是否轻輕中重√编編号號性别別年龄齡证證型舌苔脉脈痛胃脾肝气氣虚虛热熱寒湿濕口便头頭面色")


def detect_encoding(content: bytes, source: str) -> str:
    # The default threshold takes a table of ticks for noise.
    matches = from_bytes(content, threshold=1.0, cp_isolation=_ENCODINGS, preemptive_behaviour=False)
    match = max(matches, key=lambda match: len(_FAMILIAR & set(str(match)[:5000])), default=None)
    if match is None:
        raise InputError(
            "{file} is not text in a known encoding. Give --encoding, or save it as CSV UTF-8 or xlsx.",
            file=source,
        )
    return match.encoding


def decode(content: bytes, encoding: str | None, source: str) -> str:
    try:
        return content.decode(encoding or detect_encoding(content, source)).lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise InputError(
            "{file} cannot be read as {encoding}. Give another --encoding, such as utf-8 or gb18030.",
            file=source,
            encoding=encoding,
        ) from None
