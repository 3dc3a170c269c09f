"""Shards, and lpcp merge."""

import numpy
import pytest

from running import attribute, files_of
from studies import assert_same_columns, columns, runs, uniform, write_job, write_matrix

SWEEPS = (uniform(jobs=[5, 8], replicates=25), uniform(name="t", replicates=1))


def run_shards(lpcp, shards, *flags, only=None):
    chosen = range(shards) if only is None else only
    for shard in chosen:
        lpcp("run", "job.json", "--shard", f"{shard}/{shards}", *flags)
    return [f"job.{shard}-of-{shards}.h5" for shard in chosen]


def assert_equals_a_single_run(lpcp, tmp_path):
    lpcp("run", "job.json", "--overwrite")
    assert_same_columns(tmp_path / "all.h5", tmp_path / "job.h5")
    assert attribute(tmp_path / "all.h5", "complete") == 1


def cases_computed(path):
    return sum(run["cases"] for run in runs(path))


def test_shards_merge_into_a_single_run_with_each_case_once(lpcp, tmp_path):
    write_job(tmp_path, *SWEEPS)
    parts = run_shards(lpcp, 3)
    assert sum(len(columns(tmp_path / part)["s/status"]) for part in parts) == 50
    lpcp("merge", *reversed(parts), parts[0], "-o", "all.h5")
    assert_equals_a_single_run(lpcp, tmp_path)
    lpcp("merge", "all.h5", *parts, "-o", "all.h5")
    assert_equals_a_single_run(lpcp, tmp_path)
    assert cases_computed(tmp_path / "all.h5") == 51


def test_overlapping_shards_of_different_arrays_fill_a_long_sweep(lpcp, tmp_path):
    write_job(tmp_path, uniform(machines=2, jobs=[2, 3], replicates=35_001), algorithms=["greedy"])
    parts = run_shards(lpcp, 2, only=[0]) + run_shards(lpcp, 4, only=[1, 2, 3])
    lpcp("merge", *parts, "-o", "all.h5")
    assert_equals_a_single_run(lpcp, tmp_path)


def test_missing_and_unfinished_shards_are_named(lpcp, tmp_path):
    write_job(tmp_path, *SWEEPS)
    parts = run_shards(lpcp, 4, only=[0, 2])
    lpcp("run", "job.json", "--shard", "3/4", "--max-time", 1e-9, status=75)
    told = lpcp("merge", *parts, "job.3-of-4.h5", "-o", "all.h5", status=2).stderr
    assert "shard 1/4 is missing, shard 3/4 is unfinished (job.3-of-4.h5); add --partial" in told
    assert files_of(tmp_path / "all.h5") == []
    assert "job.1-of-4.h5" in lpcp("merge", "job.1-of-4.h5", "-o", "all.h5", status=2).stderr


def test_a_partial_merge_says_so_and_can_be_finished_by_a_run(lpcp, tmp_path):
    write_job(tmp_path, uniform(replicates=30))
    parts = run_shards(lpcp, 3, only=[0, 2])
    merged = lpcp("merge", *parts, "-o", "all.h5", "--partial")
    assert "some cases are pending" in merged.stderr and "   pending: 10\n" in merged.stdout
    stored = columns(tmp_path / "all.h5")
    pending = stored["s/lpcp/status"] == 1
    assert pending.sum() == 10 and (numpy.isnan(stored["s/lpcp/makespan"]) == pending).all()
    assert attribute(tmp_path / "all.h5", "complete") == 0
    assert "shard 1/3 is missing" in lpcp("merge", "all.h5", *parts, "-o", "b.h5", status=2).stderr
    assert "to do: 10" in lpcp("run", "job.json", "-o", "all.h5").stderr
    assert_equals_a_single_run(lpcp, tmp_path)


@pytest.mark.parametrize("sweep, settings, cause", [
    ({}, {"seed": 2}, '"seed" was 1, but is 2'),
    ({}, {"engine": "glpk"}, '"engine" was "native"'),
    ({"jobs": 9}, {}, '"jobs":8'),
    ({}, {"algorithms": [{"name": "lpcp", "label": "greedy"}, "lpcp"]}, 'algorithm "greedy"'),
])
def test_parts_of_different_studies_are_refused(lpcp, tmp_path, sweep, settings, cause):
    write_job(tmp_path, uniform())
    parts = run_shards(lpcp, 2, only=[0])
    lpcp("run", "job.json", "-o", "earlier.h5")
    write_job(tmp_path, uniform(**sweep), **settings)
    parts += run_shards(lpcp, 2, only=[1])
    told = lpcp("merge", *parts, "-o", "all.h5", status=2).stderr
    assert f"{parts[0]} and {parts[1]} are parts of different studies" in told and cause in told
    assert cause in lpcp("merge", parts[1], "-o", "earlier.h5", "--partial", status=2).stderr


def test_a_merged_array_grows_on_another_number_of_shards(lpcp, tmp_path):
    write_job(tmp_path, *SWEEPS, algorithms=["lpcp"])
    lpcp("merge", *run_shards(lpcp, 2, "--skip-done", "all.h5"), "-o", "all.h5")
    before = columns(tmp_path / "all.h5")["t/lpcp/seconds"]
    grown = uniform(jobs=[4, 5, 8], replicates=30)
    write_job(tmp_path, grown, SWEEPS[1], algorithms=["lpcp"])
    lpcp("merge", *run_shards(lpcp, 3, "--skip-done", "all.h5"), "-o", "all.h5")
    assert cases_computed(tmp_path / "all.h5") == 91
    write_job(tmp_path, grown, SWEEPS[1])
    lpcp("merge", *run_shards(lpcp, 3, "--skip-done", "all.h5"), "-o", "all.h5")
    assert columns(tmp_path / "all.h5")["t/lpcp/seconds"] == before
    assert_equals_a_single_run(lpcp, tmp_path)

    write_job(tmp_path, grown, SWEEPS[1], seed=2)
    told = lpcp("run", "job.json", "--shard", "0/5", "--skip-done", "all.h5", status=2).stderr
    assert "all.h5" in told and '"seed" was 1' in told


@pytest.mark.parametrize("shards", [2, 3])
def test_an_algorithm_is_redone_across_an_array(lpcp, tmp_path, shards):
    write_job(tmp_path, *SWEEPS)
    lpcp("merge", *run_shards(lpcp, 2), "-o", "all.h5")
    write_job(tmp_path, *SWEEPS, algorithms=[{"name": "lpcp", "engine": "glpk"}, "greedy"])
    parts = run_shards(lpcp, shards, "--skip-done", "all.h5", "--redo", "lpcp")
    lpcp("merge", *parts, "-o", "all.h5")
    assert_equals_a_single_run(lpcp, tmp_path)


def test_old_parts_do_not_bring_back_what_was_redone_in_the_merged_file(lpcp, tmp_path):
    write_job(tmp_path, *SWEEPS)
    parts = run_shards(lpcp, 2)
    lpcp("merge", *parts, "-o", "all.h5")
    lpcp("run", "job.json", "-o", "all.h5", "--redo", "lpcp")
    redone = columns(tmp_path / "all.h5")["s/lpcp/seconds"].tolist()
    for _ in range(2):
        lpcp("merge", *parts, "-o", "all.h5")
        assert columns(tmp_path / "all.h5")["s/lpcp/seconds"].tolist() == redone


def test_a_failure_and_its_reason_come_through_a_merge(lpcp, tmp_path):
    write_matrix(tmp_path / "a.csv", [[4, 10]])
    (tmp_path / "b.csv").write_text("1,2\n3,-4\n")
    write_job(tmp_path, {"name": "s", "files": "*.csv"})
    for shard in range(2):
        lpcp("run", "job.json", "--shard", f"{shard}/2", "-o", f"{shard}.h5", status=None)
    assert "b.csv:2" in lpcp("merge", "0.h5", "1.h5", "-o", "all.h5", status=1).stderr
    assert columns(tmp_path / "all.h5")["s/status"].tolist() == [0, 2]


@pytest.mark.parametrize("shard", ["2/2", "-1/2", "1", "1/", "/2", "0/0", "1/2x", "0/100001"])
def test_a_malformed_shard_is_refused(lpcp, tmp_path, shard):
    write_job(tmp_path, uniform())
    assert "expected K/N" in lpcp("run", "job.json", f"--shard={shard}", status=2).stderr


@pytest.mark.huge
def test_64_ranks_give_the_columns_of_one(lpcp, tmp_path):
    write_job(tmp_path, uniform(jobs=[5, 8], replicates=2000))
    lpcp("run", "job.json", "-o", "all.h5", ranks=64, timeout=240)
    assert_equals_a_single_run(lpcp, tmp_path)
    assert all(runs(tmp_path / "all.h5")[0]["rank_seconds"])
