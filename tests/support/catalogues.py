"""Extracts the interface's messages. Run as a module, it updates each catalogue with them."""

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

from lecturepages.support.catalogue import LOCALES
from lecturepages.support.files import PYCORE
from lecturepages.support.toolchain import GENERATOR, TEMPLATES

KEYWORDS = {"translate": None, "mark_message": None}
SOURCES = {
    "python": [*PYCORE.rglob("*.py"), *GENERATOR.rglob("*.py")],
    "javascript": list((TEMPLATES / "js").rglob("*.ts")),
    "jinja2.ext:babel_extract": [*TEMPLATES.glob("*.html"), TEMPLATES / "check.js"],
}


def extract_messages():
    options = {"silent": "false", "jsx": False, "parse_template_string": True}
    return {
        message
        for method, files in SOURCES.items()
        for file in files
        for _, message, *_ in extract_from_file(method, file, KEYWORDS, options=options)
    }


def update_catalogues():
    template = Catalog()
    for message in extract_messages():
        template.add(message)
    for file in LOCALES.glob("*.po"):
        with file.open("rb") as stream:
            catalogue = read_po(stream)
        catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with file.open("wb") as stream:
            write_po(stream, catalogue, width=None, sort_output=True, ignore_obsolete=True)


if __name__ == "__main__":
    update_catalogues()
