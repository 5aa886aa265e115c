"""The package as a user's tests use it. The functions under test are in this file."""
import math
import shlex
import subprocess

import pytest

import ksweep


@ksweep.implements("scopy")
def right(x):
    return x


@ksweep.implements("scopy")
def wrong(x, y):
    y[:4] = x[:4]


def test_a_right_function_passes():
    ksweep.sweep(right, max_size=6, strict=True, incx=[1, 2])


def test_a_wrong_function_raises_with_a_replay_that_fails():
    with pytest.raises(ksweep.Findings, match="scopy: wrong value .*when N >= 5") as raised:
        ksweep.sweep(wrong, "--max-size", "6")
    assert [finding["function"] for finding in raised.value.findings] == ["scopy"]
    replay = str(raised.value).partition("repeat: ")[2].splitlines()[0]
    assert subprocess.run(shlex.split(replay), cwd="/", capture_output=True).returncode == 1


def test_a_sweep_that_cannot_be_made_is_no_pass():
    @ksweep.implements("scopy")
    def inner(x):
        return x

    with pytest.raises(ksweep.Error, match="at the top level of a file"):
        ksweep.sweep(inner)
    with pytest.raises(ksweep.Error, match="needs @ksweep.implements"):
        ksweep.sweep(math.sin)
    with pytest.raises(ksweep.Error, match="unknown option"):
        ksweep.sweep(right, colour="red")


def test_results_load_into_pandas(tmp_path):
    import pandas
    file = tmp_path / "results.jsonl"
    with pytest.raises(ksweep.Findings):
        ksweep.sweep(wrong, max_size=6, out=str(file))
    cases = pandas.DataFrame(ksweep.load(file))
    assert set(cases[cases.status == "fail"].N) == {5, 6}
    assert len(ksweep.load(file, "finding")) == 1

    lines = file.read_text().splitlines()
    file.write_bytes(b"\xef\xbb\xbf" + "\r\n\r\n".join(lines).encode())
    assert len(ksweep.load(file)) == len(cases)
    file.write_text("\n".join(lines[:3])[:-5])
    with pytest.warns(UserWarning, match="incomplete"):
        assert len(ksweep.load(file)) == 1
    file.write_text("\n".join([lines[0], "oops", *lines[1:]]))
    with pytest.raises(ValueError, match="results.jsonl:2"):
        ksweep.load(file)
