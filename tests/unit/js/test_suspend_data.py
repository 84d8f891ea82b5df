from tests.support.deno_scripts import run_script


def test_each_answer_is_serialized_completely_or_flagged_as_remote():
    entries = {
        f"{index:08x}": {
            "done": index % 2 == 0,
            "work": {"text": '很="\\😀' * index**2, "checked": "yes"},
            "at": 1_800_000_000_000 + index,
        }
        for index in range(1, 60)
    }
    (large_text, large), (small_text, small) = run_script("suspend_data.ts", entries)
    assert 4096 < len(large_text.encode()) <= 60_000
    assert len(small_text) <= 4096
    for parsed in (large, small):
        included_keys = [key for key, entry in entries.items() if parsed[key] == entry]
        assert 0 < len(included_keys) < len(entries)
        assert included_keys == list(entries)[: len(included_keys)]  # The shortest ones.
        for key, entry in list(entries.items())[len(included_keys) :]:
            assert parsed[key] == {"done": entry["done"], "work": {}, "remoteAt": entry["at"]}
