"""A check for XML that comes from a user: a workbook's parts, or a NetLogo file."""

from typing import IO, Any
from xml.sax import ContentHandler, SAXException

import defusedxml.sax

from knnlab import limits
from knnlab.messages import InputError


def check_depth(file: IO[bytes]) -> None:
    """Refuse XML that is damaged, defines entities, or is nested too deeply."""
    try:
        # NetLogo's own files name a DTD. It is never fetched.
        parser = defusedxml.sax.make_parser()
        parser.forbid_external = False
        parser.setContentHandler(_DepthGuard())
        parser.parse(file)
    except InputError:
        raise
    except (SAXException, ValueError, LookupError) as error:
        raise InputError(f"its XML is damaged or unsafe ({error}). Save it again.") from error


class _DepthGuard(ContentHandler):
    depth = 0

    def startElement(self, name: str, attrs: Any) -> None:
        self.depth += 1
        if self.depth > limits.MAX_XML_DEPTH:
            raise InputError(
                f"its XML is nested deeper than the limit of {limits.MAX_XML_DEPTH} levels. "
                "Save it again."
            )

    def endElement(self, name: str) -> None:
        self.depth -= 1
