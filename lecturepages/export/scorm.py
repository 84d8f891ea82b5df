"""The whole site as a SCORM 1.2 package, which reports a score and resumes on any device."""

from lecturepages.export.archive import select_uploaded_files
from lecturepages.export.xml_text import encode_xml
from lecturepages.runtime.scripts import get_scripts
from lecturepages.site.assembly import Site
from lecturepages.support.catalogue import format_messages_script, use_language
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.files import create_zip
from lecturepages.support.interaction_lock import lock_interactions
from lecturepages.theme import colour

LAUNCH_PAGE, MANIFEST = "scorm-launch.html", "imsmanifest.xml"
MAX_TASKS = 500
"""Their keys fill the 4,096 characters that every LMS keeps: see `js/scorm/suspend-data.ts`."""
_NOTICE_STYLE = (
    f"padding: 0.5rem 1rem; font: 1rem/1.4 system-ui; color: white; background: {colour('red')};"
)


def create_scorm_package(site: Site) -> bytes:
    settings, files = site.settings, select_uploaded_files(site)
    task_keys = [task.key for page in site.pages for task in page.document.tasks]
    if len(task_keys) > MAX_TASKS:
        raise BuildError(
            f"A SCORM package can keep track of {MAX_TASKS} questions and exercises, "
            f"and this course has {len(task_keys)}. Split it into several courses."
        )
    for name in files.keys() & {LAUNCH_PAGE, MANIFEST}:
        raise BuildError(f"A SCORM package needs the name {name} for itself. Rename yours.")

    def render_template(name: str, **values: object) -> str:
        templates = site.layout.context.templates
        with use_language(settings.language):
            html = templates.render(name, settings=settings, notice_style=_NOTICE_STYLE, **values)
        return str(html)

    page_script = render_template("scorm-page.html").encode()
    for path in files.keys() & {page.path for page in site.pages}:
        files[path] = files[path].replace(b"<script", page_script + b"<script", 1)
    page_paths = [page.path for page in site.pages if page.kind in ("index", "lecture")]
    descriptions = {
        task.key: f"{page.path} {task.title.striptags() or task.id}"
        for page in site.pages
        for task in page.document.tasks
    }
    # The lock is for students' packages, and must not name drafts.
    interactions = (
        task_keys
        if site.options.is_instructor
        else lock_interactions(site.course.directory, descriptions)
    )
    course = {"tasks": task_keys, "interactions": interactions, "pages": page_paths}
    script = format_messages_script(settings.language) + get_scripts()["scorm"]
    launch_page = render_template("scorm-launch.html", course=course, script=script)
    files[LAUNCH_PAGE] = launch_page.encode()
    manifest = render_template(
        "scorm-manifest.xml", title=settings.title, launch=LAUNCH_PAGE, files=sorted(files)
    )
    return create_zip(files | {MANIFEST: encode_xml(manifest)})
