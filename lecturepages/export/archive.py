"""The whole site as a zip, for a Moodle File resource or a directory on disk."""

from lecturepages.site.assembly import Site
from lecturepages.support.files import create_zip

_GITHUB_PAGES_FILES = {".nojekyll", "404.html"}


def create_site_zip(site: Site) -> bytes:
    return create_zip(select_uploaded_files(site))


def select_uploaded_files(site: Site) -> dict[str, bytes]:
    return {path: data for path, data in site.files.items() if path not in _GITHUB_PAGES_FILES}
