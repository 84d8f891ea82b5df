"""Resolves and validates a page's URLs, and finds the files that it needs."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from lecturepages.model import nodes as n
from lecturepages.model.pages import GlossaryEntry, Label, PageTargets, PageTree, ResolvedPage
from lecturepages.model.tree import (
    VOID_TAGS,
    create_attribute,
    create_element,
    create_placeholder,
    get_attribute_text,
    transform,
    transform_children,
)
from lecturepages.support.diagnostics import BuildWarning, DiagnosticCollector, format_suggestion
from lecturepages.support.files import normalize_name
from lecturepages.transforms.citations import create_reference_list
from lecturepages.transforms.media import create_player
from pycore.translation import translate

_REMOTE = re.compile(r"(https?:|ftp:|wss?:)|[/\\]{2}", re.I)
_LOCAL_DISK = re.compile("file:|[a-z]:", re.I)
_ABSOLUTE = re.compile(r"[A-Za-z][\w+.-]*:|//")
_DIRECTORY_PAGES = ("index", "README")
_EMBEDDING_TAGS = ("img", "iframe", "video", "audio", "source", "embed", "object")
_EMPTY_RESOURCE = "data:,"


class _LabelTarget(NamedTuple):
    path: str
    id: str
    label: Label


@dataclass(frozen=True)
class SiteIndex:
    """Everything that a URL can refer to."""

    directory: Path
    pages: Mapping[str, PageTargets]
    files: Mapping[str, Path]
    notebook_pages: Mapping[str, str]
    """The output path of each `.ipynb` or `.py` file that is a page."""
    read_file: Callable[[Path], bytes]
    """The content of a file as it is published."""
    withheld: SiteIndex | None = None
    """What the build withholds. A link to that becomes plain text, and is no fault."""

    @cached_property
    def page_paths(self) -> dict[str, str]:
        return {normalize_name(path): path for path in self.pages}

    @cached_property
    def label_targets(self) -> dict[str, list[_LabelTarget]]:
        """By name in lower case, as Sphinx ignores the case of a label."""
        targets: dict[str, list[_LabelTarget]] = {}
        for path, page in self.pages.items():
            for identifier, label in page.labels.items():
                targets.setdefault(label.name.lower(), []).append(
                    _LabelTarget(path, identifier, label)
                )
        return targets

    @cached_property
    def terms(self) -> dict[str, tuple[str, GlossaryEntry]]:
        return {
            term: (path, entry)
            for path, targets in self.pages.items()
            for term, entry in targets.terms.items()
        }

    def find_term(self, text: str) -> tuple[str, GlossaryEntry] | None:
        name = " ".join(text.casefold().split())
        return self.terms.get(name) or self.terms.get(name.removesuffix("s"))


def get_target_path(url: str, base_path: str) -> str:
    """The normalized path, from the root of the site, that `url` names in the file `base_path`."""
    written = unquote(re.split("[?#]", url)[0]).replace("\\", "/")
    path = posixpath.join(posixpath.dirname(base_path), written or f"/{base_path}")
    return normalize_name(posixpath.normpath(path).lstrip("/"))


def find_page_path(target_path: str, page_paths: Mapping[str, str]) -> str | None:
    """A link may name a page's source, its output or its directory."""
    stem = re.sub(r"\.(q?md|html)$", "", target_path, flags=re.I)
    stem = "index" if stem.lower() == "index" else stem
    directory_pages = (posixpath.normpath(f"{target_path}/{name}") for name in _DIRECTORY_PAGES)
    candidates = (f"{name}.html" for name in (stem, *directory_pages))
    return next((page_paths[path] for path in candidates if path in page_paths), None)


def resolve_page(page: PageTree, index: SiteIndex) -> ResolvedPage:
    resolver = _Resolver(page, index)
    nodes = transform(page.nodes, resolver.visit)
    tree = replace(page, nodes=nodes, diagnostics=resolver.diagnostics.get_diagnostics())
    return ResolvedPage(tree, frozendict(resolver.linked_files))


class _Resolver:
    def __init__(self, page: PageTree, index: SiteIndex) -> None:
        self.diagnostics = DiagnosticCollector(page.diagnostics)
        self.linked_files: dict[str, Path] = {}
        self._path, self._index = page.path, index
        self._targets = index.pages.get(page.path, PageTargets(""))
        self._link_depth, self._has_bibliography = 0, False
        self._end_tag_replacements: dict[str, n.Nodes] = {}

    def visit(self, node: n.Node) -> Iterable[n.Node] | None:
        match node:
            case n.Url():
                resolved = self._resolve_or_report(node)
                return [resolved[0] if resolved else n.Text(node.location, _EMPTY_RESOURCE)]
            case n.Element(name="a"):
                return self._resolve_link(node)
            case n.HtmlTag(is_end=True) if node.name in self._end_tag_replacements:
                return self._end_tag_replacements.pop(node.name)
            case n.HtmlTag(name="a") if not node.is_self_closing:
                if (url := _get_url(node, "href")) and not self._resolve_or_report(url):
                    is_withheld = self._is_withheld(url)
                    self._end_tag_replacements["a"] = () if is_withheld else _mark_dead_link(node)
                    return []
                self._link_depth += -1 if node.is_end else 1
            case n.Tag() if node.name in _EMBEDDING_TAGS:
                return self._replace_media(node)
            case n.Bibliography():
                return self._list_references(node)
        return None

    def _list_references(self, bibliography: n.Bibliography) -> n.Nodes:
        """Only at a page's first bibliography, as each entry has an id."""
        if self._has_bibliography:
            return ()
        self._has_bibliography, pages = True, self._index.pages.values()
        cited = self._targets.references or [*page.references for page in pages]
        return (create_reference_list(bibliography.location, [*cited, *bibliography.uncited]),)

    def _resolve_link(self, link: n.Element) -> n.Nodes:
        if not (url := _get_url(link, "href")):
            return (link,)
        if not (resolved := self._resolve_or_report(url)):
            label = transform(link.children, self.visit)
            if not self._is_withheld(url):
                return *label, *_mark_dead_link(link)
            # The usual text of such a link is its target's title, which is withheld too.
            text = url.value if url.kind == "term" else translate("(not yet published)")
            return label or (n.Text(link.location, text),)
        target, default_text, title = resolved
        attributes = [
            replace(attribute, children=(target,)) if attribute.name == "href" else attribute
            for attribute in link.attributes
        ]
        attributes += [create_attribute(link.location, "title", title)] if title else []
        self._link_depth += 1
        children = transform_children(replace(link, attributes=()), self.visit).children
        self._link_depth -= 1
        children = children or (n.Text(link.location, default_text),)
        return (replace(link, attributes=tuple(attributes), children=children),)

    def _replace_media(self, tag: n.Tag) -> n.Nodes | None:
        if not (url := _get_url(tag, "src") or _get_url(tag, "data")):
            return None
        label = get_attribute_text(tag, "alt") or get_attribute_text(tag, "title")
        if not self._link_depth and tag.name != "source" and (player := create_player(tag, url)):
            [replacement] = transform([player], self.visit)
        elif _REMOTE.match(url.value) and tag.name not in ("embed", "object", "source"):
            replacement = self._replace_with_link(tag, url, label or url.value)
        elif self._resolve_or_report(url) or tag.name == "source":
            return None
        elif self._is_withheld(url):
            replacement = n.Text(tag.location, label)
        else:
            text = (
                translate("Image unavailable")
                if tag.name == "img"
                else translate("File unavailable")
            )
            replacement = create_placeholder(tag.location, f"{text}: {label}" if label else text)
        if isinstance(tag, n.HtmlTag) and tag.name not in VOID_TAGS and not tag.is_self_closing:
            self._end_tag_replacements[tag.name] = ()
        return (replacement,)

    def _replace_with_link(self, tag: n.Tag, url: n.Url, label: str) -> n.Node:
        """Another host may be blocked, and would learn who reads the page."""
        self.diagnostics.add_warning("This is on another site, so it becomes a link.", url.location)
        text = n.Text(tag.location, label)
        return text if self._link_depth else create_element(tag.location, "a", text, href=url.value)

    def _resolve_or_report(self, url: n.Url) -> tuple[n.Node, str, str] | None:
        """The target, the text for a link that has none, and a tooltip."""
        with self.diagnostics.catch_errors():
            try:
                if url.kind == "term":
                    return self._resolve_term(url)
                target, text = self._resolve_url(url)
                return target, text.strip("()") if url.kind == "number" else text, ""
            except BuildWarning:
                if not self._is_withheld(url):
                    raise
        return None

    def _is_withheld(self, url: n.Url) -> bool:
        """`url` has no target among what is published."""
        if not (withheld := self._index.withheld):
            return False
        if url.kind == "term":
            return withheld.find_term(url.value) is not None
        name = unquote(url.value).removeprefix("#").lower()
        if name in withheld.label_targets and name not in self._index.label_targets:
            return True
        if url.kind in ("label", "equation", "number"):
            return False
        path = get_target_path(url.value, self._path)
        page_path = find_page_path(path, withheld.page_paths) or withheld.notebook_pages.get(path)
        if not page_path or page_path not in withheld.pages:
            return path in withheld.files
        anchor = _normalize_anchor(unquote(url.value.partition("#")[2]))
        anchors = map(_normalize_anchor, withheld.pages[page_path].anchors)
        return page_path not in self._index.pages or anchor in anchors

    def _resolve_term(self, url: n.Url) -> tuple[n.Node, str, str]:
        if not (match := self._index.find_term(url.value)):
            hint = format_suggestion(url.value.casefold(), self._index.terms)
            message = f"The glossary has no term {url.value!r}.{hint}"
            raise BuildWarning(message, url.location)
        path, entry = match
        return n.SiteUrl(url.location, path, fragment=entry.anchor), url.value, entry.definition

    def _resolve_url(self, url: n.Url) -> tuple[n.Node, str]:
        value, labels = url.value, self._index.label_targets
        if url.kind in ("label", "equation", "number"):
            return self._resolve_label(value, url)
        # Browsers ignore tabs and line breaks in a URL.
        if url.kind == "resource" and _REMOTE.match(re.sub(r"[\t\n\r]", "", value)):
            message = f"{value} is on another site. Copy it here, or link to it."
            raise BuildWarning(message, url.location)
        if _LOCAL_DISK.match(value):
            message = f"Students cannot reach {unquote(value)}. Move it into the course."
            raise BuildWarning(message, url.location)
        if not value or _ABSOLUTE.match(value) or (value[0] == "#" and url.kind == "resource"):
            return n.Text(url.location, value), value
        label = unquote(value[1:])
        if value[0] == "#" and label.lower() in labels and label not in self._targets.anchors:
            return self._resolve_label(label, url)
        try:
            return self._resolve_path(url)
        except BuildWarning:
            if unquote(value).lower() not in labels:  # MyST needs no # before a label.
                raise
        return self._resolve_label(unquote(value), url)

    def _resolve_label(self, name: str, url: n.Url) -> tuple[n.Node, str]:
        if not (targets := self._index.label_targets.get(name.lower())):
            hint = format_suggestion(name, self._index.label_targets)
            raise BuildWarning(f"There is no label {name!r}.{hint}", url.location)

        def get_rank(target: _LabelTarget) -> tuple[bool, ...]:
            is_equation = url.kind in ("equation", "number")
            has_kind = url.kind == "link" or target.label.is_equation == is_equation
            return has_kind, target.path == self._path, target.label.name == name

        best_rank = max(map(get_rank, targets))
        (path, identifier, label), *others = (t for t in targets if get_rank(t) == best_rank)
        if others:
            pages = (
                f"both {path} and {others[0].path}" if others[0].path != path else f"{path} twice"
            )
            raise BuildWarning(f"The label {name!r} is in {pages}. Rename one.", url.location)
        target = n.SiteUrl(url.location, path, "", identifier, is_implicit=path == self._path)
        text = url.template.replace("{number}", label.number or label.text)
        text = text.replace("{name}", label.caption or label.text) or label.text
        return replace(target, is_equation=label.is_equation), text

    def _resolve_path(self, url: n.Url) -> tuple[n.Node, str]:
        parts, path = urlsplit(url.value), get_target_path(url.value, self._path)
        is_state = "=" in parts.fragment
        anchor = parts.fragment if is_state else unquote(parts.fragment)
        target = n.SiteUrl(url.location, path, parts.query, anchor, None, url.kind == "resource")
        is_notebook = path.lower().endswith(".ipynb")
        page_path = find_page_path(path, self._index.page_paths)
        if not (is_notebook and url.kind == "download"):
            page_path = page_path or self._index.notebook_pages.get(path)
        if page_path:
            page = self._index.pages[page_path]
            if anchor and not is_state and anchor != "top":
                target = replace(target, fragment=_find_anchor(anchor, page_path, page, url))
            label = page.labels.get(target.fragment, Label("", ""))
            target = replace(target, path=page_path, is_implicit=not parts.path)
            text = label.text or page.title or posixpath.basename(page_path)
            return replace(target, is_equation=label.is_equation), text
        file = self._find_file(path, unquote(parts.path).replace("\\", "/"), url)
        output_path = file.relative_to(self._index.directory).as_posix()
        self.linked_files[output_path] = file
        data = self._index.read_file(file) if path.lower().endswith((".ipynb", ".py")) else None
        return replace(target, path=output_path, file=file, data=data), posixpath.basename(path)

    def _find_file(self, path: str, written: str, url: n.Url) -> Path:
        directory, files = self._index.directory, self._index.files
        if (file := files.get(path)) and file.suffix.lower() not in (".md", ".qmd"):
            return file
        file = directory / path
        if path.startswith("../") or (file.is_file() and directory not in file.resolve().parents):
            message = f"{written} is outside the course. Move it into {directory.name}."
        elif file.is_file():
            message = f"{written} is hidden or a draft, so it is not published."
        else:
            similar = [name for name in files if name.endswith(file.suffix or ".md")]
            hint = " Start a web address with https://." * written.startswith("www.")
            message = f"There is no file {written}.{hint or format_suggestion(path, similar)}"
        raise BuildWarning(message, url.location)


def _normalize_anchor(anchor: str) -> str:
    """Each tool derives a heading's id with its own rules for punctuation, accents and case."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", anchor)).lower()


def _find_anchor(anchor: str, path: str, page: PageTargets, url: n.Url) -> str:
    if anchor in page.anchors:
        return anchor
    matches = [a for a in page.anchors if _normalize_anchor(a) == _normalize_anchor(anchor)]
    if len(matches) != 1:
        hint = format_suggestion(anchor, page.anchors)
        raise BuildWarning(f"{path} has no heading #{anchor}.{hint}", url.location)
    return matches[0]


def _mark_dead_link(link: n.Node) -> n.Nodes:
    placeholder = create_placeholder(link.location, translate("Link unavailable"))
    return n.Text(link.location, " "), placeholder


def _get_url(tag: n.Tag, name: str) -> n.Url | None:
    attribute = tag.get_attribute(name)
    parts = attribute.children if attribute else ()
    return parts[0] if parts and isinstance(parts[0], n.Url) else None
