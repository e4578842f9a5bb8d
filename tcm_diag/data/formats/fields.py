"""Text kept in fields of so many bytes, whose last character the field's end may have cut in two."""

from collections.abc import Callable, Iterable

from tcm_diag.data.formats.text import decode


def field_reader(
    fields: Iterable[tuple[bytes, int]], encoding: str | None, source: str
) -> Callable[[bytes], str]:
    """What turns one file's fields into text, given each field's content and the room that it had.

    A cut character is dropped. It would rule out the true encoding, so full fields speak for the encoding
    only in a file that has no other text.
    """
    texts = [(content, len(content) >= room) for content, room in fields if not content.isascii()]
    whole = [content for content, is_full in texts if not is_full]
    sample = whole if whole or encoding else [content for content, _ in texts]
    _, found = decode(b"\n".join(sample) + b"\n", encoding, source)
    return lambda content: content.decode(found, "ignore").strip()
