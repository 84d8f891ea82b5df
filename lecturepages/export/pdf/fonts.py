"""The fonts that Typst lacks, unpacked from the pinned Fontsource packages."""

import logging
import re
from pathlib import Path

from fontTools.ttLib import TTFont

from lecturepages.support.cache import compute_digest, get_cached_directory
from lecturepages.support.toolchain import TEMPLATES, get_node_modules

log = logging.getLogger(__name__)
PDF_TEMPLATES = TEMPLATES / "pdf"
# Fontsource splits a font into subsets of one name. Typst needs a family for each, and falls back
# on the family whose name shares the most leading words. Arimo has the metrics that Vega assumes.
_FAMILIES = {
    r"arimo-latin-[47]00-\w+": "Handout Sans",
    r"arimo-(?P<subset>[a-z-]+)-[47]00-normal": "Handout Sans",
    r"noto-sans-sc-chinese-simplified-[47]00-normal": "Handout Sans Chinese",
    r"noto-sans-sc-(?P<subset>\d+)-400-normal": "Handout Chinese",
    r"noto-emoji-emoji-400-normal": "Monochrome Emoji",
}
_FAMILY_NAME_IDS = (1, 16)


def get_font_directory() -> Path:
    packages = get_node_modules(PDF_TEMPLATES)

    def unpack_fonts(directory: Path) -> None:
        log.info("Unpacking the fonts (first PDF only)")
        for file in packages.glob("@fontsource/*/files/*.woff"):
            for pattern, family in _FAMILIES.items():
                if match := re.fullmatch(pattern, file.stem):
                    name = " ".join([family, *(f"x{subset}" for subset in match.groups())])
                    _unpack_font(file, name, directory / f"{file.stem}.ttf")
                    break

    key = compute_digest(packages.parent.name, Path(__file__).read_bytes())
    return get_cached_directory("fonts", key, unpack_fonts)


def _unpack_font(source: Path, family: str, destination: Path) -> None:
    with TTFont(source, recalcBBoxes=False) as font:
        font.flavor = None
        for record in font["name"].names:
            if record.nameID in _FAMILY_NAME_IDS:
                record.string = family
        # Font fallback in an SVG fails if a ligature changes the number of glyphs.
        if family.startswith("Handout") and "GSUB" in font:
            del font["GSUB"]
        font.save(destination)
