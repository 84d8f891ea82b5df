import os
import subprocess
import venv

import pytest
import yaml

from tests.support.demo_driver import ROC_PAGE, SITE_SRC, DemoDriver

REPOSITORY = SITE_SRC.parent
WORKFLOW = REPOSITORY / ".github/workflows/pages.yml"


@pytest.mark.slow
def test_actionlint_passes():
    subprocess.run(
        [
            "actionlint",
            WORKFLOW,
            REPOSITORY / "templates/starter" / WORKFLOW.relative_to(REPOSITORY),
        ],
        check=True,
    )


@pytest.mark.slow
def test_workflow_builds_site_that_runs_under_path_prefix(tmp_path, serve, page):
    job = yaml.safe_load(WORKFLOW.read_text(encoding="utf-8"))["jobs"]["build"]
    checkout = tmp_path / "checkout"
    subprocess.run(["git", "clone", "-q", REPOSITORY, checkout], check=True)
    venv.create(tmp_path / "python", with_pip=True)
    path_variable = {"PATH": f"{tmp_path / 'python/bin'}{os.pathsep}{os.environ['PATH']}"}
    for step in job["steps"]:
        if "run" in step and "if" not in step:
            environment = os.environ | job["env"] | path_variable
            subprocess.run(["bash", "-ec", step["run"]], cwd=checkout, env=environment, check=True)

    assert (checkout / job["env"]["LECTUREPAGES_CACHE"] / "brotli").is_dir()
    host = serve(checkout / job["steps"][-1]["with"]["path"], "/repository/")
    page.goto(host.url)
    page.locator(f'.card[href$="{ROC_PAGE}"]').click()
    DemoDriver(page).root.scroll_into_view_if_needed()
    DemoDriver(page).wait_until_live()
    page.goto(host.url + "manual/gallery.html")
    assert page.locator(".example [data-demo]").count() == 8
    assert {status for _, status, _ in host.request_log} == {200}
