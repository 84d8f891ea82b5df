"""Matching of saved work to tasks and fields after the author edits a course."""

import json
import re

import pytest

from lecturepages.site.build import build_site
from tests.support.deno_scripts import run_script
from tests.support.sample_course import EXERCISE

LONG_SOLUTION = "Missing an ill patient costs far more than a false alarm."


def write_essay(prompt, options="", solution="So."):
    return f"::::{{question}}\n{options}\n{prompt}\n:::{{solution}}\n{solution}\n:::\n::::\n\n"


def write_number(prompt, answer=1, options=""):
    return f":::{{question}}\n:answer: {answer}\n{options}\n{prompt}\n:::\n\n"


def write_choices(prompt, correct, *incorrect):
    items = "".join(f"- [ ] {label}\n" for label in incorrect)
    return f":::{{question}}\n{prompt}\n\n- [x] {correct}\n{items}:::\n\n"


def write_table(options="", **rows):
    lines = "".join(f"| {label} | {{answer}}`{value}` |\n" for label, value in rows.items())
    return f":::{{question}}\n{options}\nFill in.\n\n| Class | Recall |\n|---|---|\n{lines}:::\n\n"


RECALL = "Explain why recall matters most in a screening test for a rare illness."
ESSAY, TYPO = write_essay(RECALL), write_essay(RECALL.replace("screening", "screneing"))
PLURAL = write_essay(RECALL.replace("test", "tests"))
# Each case is the course before and after the edit. A string is the source of a.md.
SAME_TASK = {
    "typo": (TYPO, ESSAY),
    "short_typo": (write_essay("Wyh?"), write_essay("Why?")),
    "two_typos": (write_essay("Explian teh cost."), write_essay("Explain the cost.")),
    "doubled_word": (write_essay("Name the the cost."), write_essay("Name the cost.")),
    "missing_space": (write_essay("Name thecost."), write_essay("Name the cost.")),
    "chinese_typo": (write_essay("请解释召会率的含义。"), write_essay("请解释召回率的含义。")),
    "added_sentence": (ESSAY, write_essay(f"{RECALL} Be brief.")),
    "added_id": (ESSAY, write_essay(RECALL, ":id: recall")),
    "renamed_page": (ESSAY, {"b.md": ESSAY}),
    "moved_page_id_and_typo": (TYPO, {"week/b.md": write_essay(RECALL, ":id: recall")}),
    "moved_to_another_page": ({"a.md": ESSAY + write_number("Sum?")},
                              {"a.md": write_number("Sum?"), "0.md": ESSAY}),
    "typo_and_answer": (write_number("The recal?", 1), write_number("The recall?", 2)),
    "reworded_with_same_solution": (
        write_essay(RECALL, solution=LONG_SOLUTION),
        write_essay(RECALL.replace("Explain", "Say"), solution=LONG_SOLUTION),
    ),
    "exercise": (EXERCISE.replace(":id: mean\n", ""), {"b.md": EXERCISE.replace("The", "A")}),
    "typo_beside_twin": ({"a.md": TYPO, "b.md": TYPO}, {"a.md": ESSAY, "b.md": TYPO}),
    "twins_moved": ({"a.md": ESSAY, "b.md": ESSAY}, {"x/a.md": ESSAY, "x/b.md": ESSAY}),
}  # fmt: skip
OTHER_TASK = {
    "other_word": (ESSAY, write_essay(RECALL.replace("recall", "precision"))),
    "other_number": (write_number("What is 12 - 11?"), write_number("What is 13 - 12?")),
    "other_operator": (write_number("What is $2+2$?", 4), write_number("What is $2*2$?", 4)),
    "other_acronym": (write_number("What is the TPR?"), write_number("What is the FPR?")),
    "other_variable": (write_number("What is $x$ here?"), write_number("What is $y$ here?")),
    "antonym": (write_essay("When does it increase?"), write_essay("When does it decrease?")),
    "negation": (ESSAY, write_essay(RECALL.replace("most", "not most"))),
    "other_choices": (write_choices("Which?", "Red", "Blue"),
                      {"b.md": write_choices("Which?", "Cats", "Dogs")}),
    "other_kind": (ESSAY, {"b.md": write_number(RECALL)}),
    "same_id_elsewhere": (write_number("The recall?", 1, ":id: q1"),
                          {"b.md": write_number("The cost?", 2, ":id: q1")}),
    "same_prompt_elsewhere": (write_number("The AUC?", 1),
                              {"a.md": ESSAY, "b.md": write_number("The AUC?", 2)}),
    "deleted_beside_similar": (ESSAY + PLURAL, PLURAL),
    "deleted_and_similar_moved": (ESSAY + PLURAL, {"b.md": PLURAL}),
    "two_candidates": (ESSAY, {"b.md": ESSAY, "c.md": ESSAY}),
}  # fmt: skip
ILL, WELL = "ill, Recall", "well, Recall"
# Each case adds the expected old label by new label, and the expected `done` flag.
FIELDS = {
    "inserted_row": (write_table(ill=1, well=2), write_table(new=3, ill=1, well=2),
                     {ILL: ILL, WELL: WELL}, False),
    "inserted_row_with_id": (write_table(":id: t", ill=1, well=1),
                             write_table(":id: t", ill=1, new=1, well=1),
                             {ILL: ILL, WELL: WELL}, False),
    "swapped_rows": (write_table(":id: t", ill=1, well=2), write_table(":id: t", well=2, ill=1),
                     {ILL: ILL, WELL: WELL}, True),
    "removed_row": (write_table(ill=1, well=2), write_table(well=2), {WELL: WELL}, True),
    "typo_in_row": (write_table(ill=1, wlel=2), write_table(ill=1, well=2),
                    {ILL: ILL, WELL: "wlel, Recall"}, True),
    "replaced_row": (write_table(":id: t", ill=1, well=2), write_table(":id: t", ill=1, dead=3),
                     {ILL: ILL}, False),
    "typo_in_choice": (write_choices("Ill?", "Probalby not", "Likely"),
                       write_choices("Ill?", "Probably not", "Likely"),
                       {"Probably not": "Probalby not", "Likely": "Likely"}, True),
    "replaced_choice": (write_choices("Ill?", "No", "Likely", "0.5"),
                        write_choices("Ill?", "No", "Unlikely", "0.6"), {"No": "No"}, True),
    "added_case": (EXERCISE, EXERCISE.replace("mean([])", "mean([3])\nmean([])"), {}, False),
    "removed_case": (EXERCISE, EXERCISE.replace("mean([1, 2])\n", ""), {}, True),
}  # fmt: skip


def build_catalog(source, courses):
    """Builds all `courses` as one, each in a directory of its own."""
    for name, pages in courses.items():
        for path, text in ({"a.md": pages} if isinstance(pages, str) else pages).items():
            (source / name / path).parent.mkdir(parents=True, exist_ok=True)
            (source / name / path).write_text(text, "utf-8")
    return read_catalog(build_site(source).files)


def read_catalog(files):
    [script] = [data for name, data in files.items() if name.startswith("assets/tasks-")]
    catalog = json.loads(re.search(r"\{.*\}", script.decode(), re.S)[0])
    return [(key, task["fingerprint"]) for key, task in catalog.items()]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    cases = SAME_TASK | OTHER_TASK | FIELDS
    catalogs = [
        build_catalog(
            tmp_path_factory.mktemp("course"), {name: case[stage] for name, case in cases.items()}
        )
        for stage in (0, 1)
    ]
    request = {
        name: [
            [task for task in catalog if task[1]["page"].startswith(f"{name}/")]
            for catalog in catalogs
        ]
        for name in cases
    }
    return run_script("edit_course.ts", request)


@pytest.mark.parametrize("name", SAME_TASK)
def test_saved_work_moves_to_the_edited_task(results, name):
    assert (results[name]["index"], results[name]["entryCount"]) == (0, 1)
    assert results[name]["done"] == (name != "typo_and_answer")


@pytest.mark.parametrize("name", OTHER_TASK)
def test_saved_work_is_orphaned_when_the_task_is_replaced(results, name):
    assert (results[name]["index"], results[name]["entryCount"]) == (-1, 1)


@pytest.mark.parametrize("name", FIELDS)
def test_each_answer_is_remapped_to_its_field(results, name):
    entry, (_, _, expected_values, expected_done) = results[name], FIELDS[name]
    fields = entry["fingerprint"]["fields"]
    assert entry["index"] == 0
    assert {fields[field][0]: value for field, value in entry["work"].items()} == expected_values
    assert entry["done"] == expected_done


def test_the_answer_of_a_removed_field_stays_in_the_history(results):
    [version] = results["removed_row"]["history"]
    assert version["work"] == {f"~{ILL}": ILL, "0": WELL}


def test_each_task_of_the_real_course_matches_only_itself_after_every_page_moves(site):
    catalog, request = read_catalog(site.files), {}
    moved = [(f"new {key}", task | {"page": f"moved/{task['page']}"}) for key, task in catalog]
    for index, (key, _) in enumerate(catalog):
        before = [catalog[index], *catalog[:index], *catalog[index + 1 :]]
        request[f"kept {key}"] = [before, moved]
        request[f"deleted {key}"] = [before, moved[:index] + moved[index + 1 :]]
    results = run_script("edit_course.ts", request)
    assert [results[f"kept {key}"]["index"] for key, _ in catalog] == list(range(len(catalog)))
    assert {results[f"deleted {key}"]["index"] for key, _ in catalog} == {-1}
