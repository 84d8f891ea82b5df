"""`{eval-rst}`, whose directives and roles are rewritten as MyST's."""

import re
from textwrap import dedent, indent

from lecturepages.model import nodes as n
from lecturepages.readers.converter import Converter
from lecturepages.readers.directives.includes import convert_included_text
from lecturepages.readers.markdown.directive import Directive
from lecturepages.readers.markdown.fences import MAX_NESTING_DEPTH

_EXPLICIT_BLOCK = re.compile(
    r"^(?P<indent> *)\.\.(?: +(?:(?P<name>[\w:-]+)::(?P<argument>.*)|_(?P<label>[^:\n]+):|.*))?\n"
    r"(?P<body>(?:(?: *\n)*(?P=indent) +\S.*\n)*)",
    re.M,
)


def read_restructured_text(directive: Directive, converter: Converter) -> n.Nodes:
    text, start = directive.raw_body
    markdown = _rewrite_blocks(text, MAX_NESTING_DEPTH, converter)
    return convert_included_text(markdown, start, start, directive.location, converter.page)


def _rewrite_blocks(text: str, fence_length: int, converter: Converter) -> str:
    def rewrite(block: re.Match[str]) -> str:
        if not (name := block["name"]) or fence_length < 4:  # A label, or a comment.
            return f"{block['indent']}({block['label']})=\n" if block["label"] else "\n"
        body, fence, spec = (
            dedent(block["body"]),
            "~" * fence_length,
            converter.page.directives.get(name),
        )
        if spec and not spec.has_raw_body:
            body = _rewrite_blocks(body, fence_length - 1, converter)
        return indent(f"{fence}{{{name}}}{block['argument']}\n{body}{fence}\n", block["indent"])

    text = re.sub(r"`([^`<>]+?)\s*<([^`<>]+)>`__?", r"[\1](\2)", text)
    return _EXPLICIT_BLOCK.sub(rewrite, re.sub(r"(?<!\w):([\w:]+):(?=`)", r"{\1}", text))
