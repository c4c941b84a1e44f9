"""XML as plain data with positions. Entities are refused, and nothing outside the file is fetched."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from mapkit.files.curly_quotes import parse_or_repair, with_plain_marks
from mapkit.files.document import Document, Json
from mapkit.files.findings import DataError, Finding, data_error
from mapkit.files.json_reader import parse_json
from mapkit.files.limits import MAX_NESTING
from mapkit.files.text import decode
from mapkit.formats.limits import MAX_XML_TAGS
from mapkit.formats.nodes import CHILDREN, POSITION, TAG, TEXT

_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,100}encoding\s*=\s*["'](?!(?i:utf))([\w.-]+)""")
_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>")
_TAG = re.compile(r"<[^<>]*>")
_PASTED = re.compile(
    r""""[^"]*"|'[^']*'|(?P<curly>[\u201c\u201d][^"\u201c\u201d]*[\u201c\u201d])|(?P<space>[\xa0\u202f])"""
)


def decode_markup(content: bytes, file: str) -> tuple[str, list[Finding]]:
    """Text in the encoding that its XML declaration names, else in the one that it seems to have."""
    if declared := _DECLARED_ENCODING.match(content):
        with suppress(LookupError, ValueError):
            content = content.decode(declared[1].decode()).encode()
    return decode(content, file)


def is_xml(text: str) -> bool:
    return text.lstrip().startswith("<")


def parse_xml_or_json(text: str, file: str) -> Document:
    return parse_xml(text, file) if is_xml(text) else parse_json(text, file)


def parse_xml(text: str, file: str) -> Document:
    if text.count("<") > MAX_XML_TAGS:
        raise data_error("over-limit", f"the XML is over the limit of {MAX_XML_TAGS:,} tags", file)
    # The text is decoded already, and a declaration may not follow a blank line. Blanks keep the positions.
    if declaration := _DECLARATION.match(text):
        text = re.sub(r"[^\n]", " ", declaration[0]) + text[declaration.end() :]
    return parse_or_repair(_parse, _with_plain_tags, text, file)


def _with_plain_tags(text: str) -> str:
    return _TAG.sub(lambda tag: with_plain_marks(_PASTED, tag[0]), text)


def _parse(text: str, file: str) -> Document:
    builder = _Builder(file)
    parser = DefusedXMLParser(target=builder)
    builder.expat = parser.parser
    try:
        parser.feed(text)
        return Document(file, data=parser.close())
    except ParseError as error:
        line, column = error.position
        message = (
            f"not valid XML: {ErrorString(error.code)}; look for a missing quote or tag, a bare &, or a cut-off end"
        )
        raise DataError([Finding(file=file, line=line, column=column + 1, code="syntax", message=message)]) from None
    except DefusedXmlException:
        message = "the XML defines entities, which can expand without end or read other files; take its DOCTYPE out"
        raise data_error("xml-entities", message, file) from None


class _Builder:
    """The target of the parser."""

    expat: Any

    def __init__(self, file: str) -> None:
        self._file = file
        self._open: list[tuple[Json, list[str]]] = [({}, [])]

    def start(self, tag: str, attributes: Json) -> None:
        if len(self._open) > MAX_NESTING:
            raise data_error("over-limit", f"elements are nested over the limit of {MAX_NESTING} levels", self._file)
        attributes[TAG] = tag.rpartition("}")[2]
        attributes[POSITION] = (self.expat.CurrentLineNumber, self.expat.CurrentColumnNumber + 1)
        self._open[-1][0].setdefault(CHILDREN, []).append(attributes)
        self._open.append((attributes, []))

    def data(self, text: str) -> None:
        self._open[-1][1].append(text)

    def end(self, tag: str) -> None:
        element, texts = self._open.pop()
        if texts and CHILDREN not in element:
            element[TEXT] = "".join(texts)

    def close(self) -> Any:
        return self._open[0][0][CHILDREN][0]
