"""After an edit of Markdown, the preview reuses the other pages. The result must not differ."""

import pytest

from lecturepages.model.options import BuildOptions
from lecturepages.site.build import build_site
from lecturepages.site.stage_cache import StageCache
from lecturepages.support.diagnostics import BuildError

FILES = {
    "index.md": "# Old title",
    "a.md": "# A\n\n$x^2$ and [a link](b.md#part)",
    "b.md": "# B\n\n## Part\n\n$y$",
}


@pytest.mark.parametrize(
    "edit",
    [{"b.md": "# Renamed\n\n## Part\n\n$z_1$"}, {"index.md": "# New title"}, {"aa.md": "$w$"}],
)
def test_incremental_build_equals_a_full_build(course, edit):
    last = build_site(course(FILES), cache := StageCache())
    source = course(edit)
    assert build_site(source, cache).files == build_site(source).files != last.files


def test_incremental_build_reports_errors_in_unedited_pages(course):
    last = build_site(course(FILES), cache := StageCache())
    with pytest.raises(BuildError, match=r"(?s)a\.md:3: .*#part.*b\.md:3: Bad TeX"):
        build_site(
            course({"b.md": "# B\n\n$\\nothing$"}), cache, options=BuildOptions(is_strict=True)
        )
    assert build_site(course(FILES), cache).files == last.files
