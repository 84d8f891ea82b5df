from tests.support.deno_scripts import run_script


def test_learners_sharing_a_browser_have_isolated_progress():
    assert run_script("learners.ts") == [[0, 1, 2], [0, 0, 2]]
