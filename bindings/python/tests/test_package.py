"""What is installed, the manual's snippets, and the examples."""

import doctest
import importlib.metadata
import inspect
import json
import re
import subprocess
import sys
from pathlib import Path

import trackspace as ts


def test_the_wheel_is_abi3_and_typed():
    wheel = importlib.metadata.distribution("trackspace")
    assert "abi3" in wheel.read_text("WHEEL") and wheel.version == ts.__version__
    assert {"py.typed", "_native.pyi"} <= {file.name for file in wheel.files}


def test_everything_public_has_a_docstring():
    things = [getattr(ts, name) for name in ts.__all__]
    native = [thing for thing in things if inspect.isclass(thing) and thing.__module__ == "trackspace"]
    members = [getattr(kind, name) for kind in native for name in vars(kind) if name[0] != "_"]
    assert len(members) > 100
    assert [thing for thing in things + members if not thing.__doc__] == []
    assert "v: -1 at the left edge" in ts.Fixes.__doc__


def test_the_command_keeps_its_exit_statuses():
    command = Path(sys.executable).with_name("trackspace")
    runs = [
        subprocess.run([command, *words], capture_output=True, text=True)
        for words in (["--version"], ["info", "missing.csv"], ["fly"])
    ]
    assert [run.returncode for run in runs] == [0, 1, 2]
    assert ts.__version__ in runs[0].stdout and "missing.csv" in runs[1].stderr


def test_the_manual(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pages = "".join(page.read_text() for page in sorted((root / "docs").glob("*.md")))
    snippets = "\n".join(re.findall(r"```pycon\n(.*?)```", pages, re.DOTALL))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(snippets, {}, "docs", None, 0))
    assert result.attempted > 20 and result.failed == 0


def run_example(root, name, *arguments):
    return subprocess.check_output(
        [sys.executable, root / "examples" / "python" / name, *arguments], text=True
    )


def test_a_dask_sweep_has_the_digests_of_a_serial_run(root):
    output = run_example(root, "dask_sweep.py")
    assert len(set(re.findall(r"digest (\w{16})", output))) == 24 and "nan" not in output
    assert output.endswith("the digests are those of a serial run\n")


def test_a_policy_can_be_learnt(root):
    metres = [int(each) for each in re.findall(r"(\d+) m on average", run_example(root, "tune_a_policy.py"))]
    assert metres[-1] > 2 * metres[0]


def test_a_lidar_policy_can_be_learnt(root, tmp_path):
    output = run_example(root, "train_lidar.py", "--generations", "4", "--replay", tmp_path / "lap.html")
    metres = [float(each) for each in re.findall(r"([\d.]+) m on average", output)]
    assert metres[-1] > 2 * metres[0] and (tmp_path / "lap.html").exists()


def test_the_careless_backend_has_the_same_results(root):
    runs = [json.loads(run_example(root, "gate_a_backend.py", *flag)) for flag in ([], ["--careless"])]
    base, new = (run["scenarios"][0] for run in runs)
    assert base["digest"] == new["digest"] and float(base["digest"].split()[0]) > 10_000
