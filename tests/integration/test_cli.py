import pytest

from lecturepages.cli import main


@pytest.mark.parametrize(
    ("command", "expected", "unexpected"),
    [
        ("build", "--out", "--port"),
        ("serve", "--port", "--out"),
        ("new", "DIR", "--source"),
        ("export", "KIND", "--port"),
    ],
)
def test_each_command_has_its_own_help(command, expected, unexpected, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    output = capsys.readouterr().out
    assert expected in output and unexpected not in output


@pytest.mark.parametrize(
    "arguments",
    [
        "--source course --out a",
        "--source course build --out a",
        "--out a.html export single --source course a",
    ],
)
def test_options_may_precede_or_follow_the_command(arguments, course, tmp_path, monkeypatch):
    course({"a.md": "A"})
    monkeypatch.chdir(tmp_path)
    assert main(arguments.split()) == 0
    assert {path.stem for path in tmp_path.iterdir()} == {"a", "course"}
