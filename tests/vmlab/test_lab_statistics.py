"""vmlab's figures, against calculations that share nothing with it."""

import math
import random
import statistics

import pytest
from pytest import approx

from vmlab.lab_files import MILLI, events, result


def central_probability(t: float, freedom: float) -> float:
    """P(|T| < t), from the hypergeometric series of the incomplete beta function."""
    x, a, b = t * t / (t * t + freedom), 0.5, freedom / 2
    total, term, n = 0.0, 1.0, 0
    while term > 1e-17 * total:
        total += term
        term *= (a + b + n) / (a + 1 + n) * x
        n += 1
    logarithm = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return total / a * math.exp(logarithm + a * math.log(x) + b * math.log1p(-x))


@pytest.mark.parametrize("count, quantile", [
    (2, 12.7062), (3, 4.3027), (5, 2.7764), (10, 2.2622), (31, 2.0423), (1001, 1.9623)])
def test_interval_of_a_mean_follows_the_t_table(report_of, count, quantile):
    times = [round(random.Random(i).uniform(1, 2), 6) for i in range(count)]
    [cell] = report_of(map(result, times))["cells"]
    margin = quantile * statistics.stdev(times) / math.sqrt(count)
    assert cell["time_s"] == approx(statistics.mean(times))
    assert cell["time_sd_s"] == approx(statistics.stdev(times))
    assert cell["time_high_s"] - cell["time_s"] == approx(margin, rel=5e-5)
    assert cell["time_s"] - cell["time_low_s"] == approx(margin, rel=5e-5)


def test_one_launch_has_no_interval_and_equal_ones_have_no_width(report_of):
    a, b, c = report_of([result(1), result(1), result(2, "b"), result(3, "c"),
                         result(3, "c")])["cells"]
    assert (a["time_low_s"], a["time_high_s"]) == (1, 1)
    assert (b["time_low_s"], b["ratio"], b["ratio_low"]) == (None, approx(2), None)
    assert (c["ratio_low"], c["ratio_high"]) == (approx(3), approx(3))


@pytest.mark.parametrize("programs", [1, 4])
@pytest.mark.parametrize("counts", [(2, 2), (2, 9), (12, 5)])
def test_interval_of_ratios_is_welchs(report_of, programs, counts):
    chance = random.Random(programs)
    samples = {(name, f"p{p}"): [round(chance.gauss(p + mean, 0.1), 6) for _ in range(count)]
               for p in range(programs) for name, mean, count in zip("ab", (2, 3), counts)}
    report = report_of(result(time, *key) for key, times in samples.items() for time in times)
    [found] = report["geometric_means"]
    shares = [(statistics.variance(times) / len(times) / statistics.mean(times)**2, len(times))
              for times in samples.values()]
    variance = sum(share for share, _ in shares)
    freedom = variance**2 / sum(share**2 / (count - 1) for share, count in shares)
    t = math.log(found["ratio_high"] / found["ratio"]) * programs / math.sqrt(variance)
    assert found["ratio"] == approx(statistics.geometric_mean(
        statistics.mean(samples["b", f"p{p}"]) / statistics.mean(samples["a", f"p{p}"])
        for p in range(programs)))
    assert central_probability(t, freedom) == approx(0.95, abs=1e-6)
    assert found["ratio_low"] * found["ratio_high"] == approx(found["ratio"]**2)
    if programs == 1:
        assert report["cells"][1]["ratio_high"] == found["ratio_high"]


def test_intervals_hold_the_truth_95_times_in_100(report_of):
    chance = random.Random(1)
    cells = report_of(result(chance.gauss(mean, deviation), name, f"p{trial}")
                      for trial in range(2000) for _ in range(5)
                      for name, mean, deviation in [("a", 2, 0.05), ("b", 3, 0.3)])["cells"][1::2]
    for low, truth, high in [("time_low_s", 3, "time_high_s"), ("ratio_low", 1.5, "ratio_high")]:
        assert statistics.mean(c[low] <= truth <= c[high] for c in cells) == approx(0.95, abs=0.015)


@pytest.mark.parametrize("seed", range(12))
def test_mutator_utilisation_equals_that_of_trying_every_window(report_of, seed):
    chance, tick = random.Random(seed), MILLI // 10
    pauses, paused = [], []
    while len(paused) < 1500:
        paused += [0] * chance.randint(0, 10 + 20 * (seed % 4))
        length = chance.randint(1, [3, 9, 120][seed % 3])
        pauses.append((len(paused) * tick, (len(paused) + length) * tick))
        paused += [1] * length
    paused += [0] * (seed % 2 * 70)
    [run] = report_of(events(pauses, len(paused) * tick))["run"]
    for millis in 1, 10, 100:
        width = millis * 10
        worst = max(sum(paused[at:at + width]) for at in range(len(paused) - width + 1))
        assert run[f"mmu_{millis}ms"] == approx(1 - worst / width)
    lengths = sorted(stop - start for start, stop in pauses)
    assert (run["pauses"], run["paused_ms"]) == (len(pauses), approx(sum(lengths) / MILLI))
    for name, percent in [("p50", 50), ("p90", 90), ("p99", 99), ("max", 100)]:
        rank = -(-len(lengths) * percent // 100)
        assert run[f"pause_{name}_ms"] == approx(lengths[rank - 1] / MILLI)


def test_window_longer_than_the_run_has_no_utilisation(report_of):
    [run] = report_of(events([], 50 * MILLI))["run"]
    assert (run["mmu_10ms"], run["mmu_100ms"], run["pause_p50_ms"]) == (1, None, None)


def test_pauses_are_pooled_and_utilisation_is_averaged(report_of):
    [cell] = report_of([
        result(1, pauses={"histogram": [[MILLI, 98]], "mmu": [[MILLI, 0.2], [10 * MILLI, 0.5]]}),
        result(1, pauses={"histogram": [[5 * MILLI, 1], [9 * MILLI, 1]], "mmu": [[MILLI, 0.4]]}),
    ])["cells"]
    assert [cell[f"pause_{name}_ms"] for name in ("p90", "p99", "max")] == [1, 5, 9]
    assert (cell["mmu_1ms"], cell["mmu_10ms"]) == (approx(0.3), None)


@pytest.mark.parametrize("members, mark", [
    ({"outcome": "crash"}, "1 crash"), ({"outcome": "timeout"}, "1 timeout"),
    ({"outcome": "out-of-memory"}, "1 out-of-memory"), ({"output": "other"}, "1 wrong-output"),
    ({"outcome": "error", "phase": "warmup"}, "1 error")])
def test_failure_is_marked_and_stays_out_of_every_mean(report_of, members, mark):
    good = [result(2, name, program) for name in "aabb" for program in "pq"]
    report = report_of([*good, result(50, "b", **members)], status=1)
    cell, [overall] = report["cells"][1], report["geometric_means"]
    assert (cell["failures"], cell["good"], cell["time_s"], cell["ratio"]) == (mark, 2, 2, None)
    assert (overall["programs"], overall["compared"], overall["ratio"]) == (2, 1, None)


def test_geometric_mean_needs_every_program(report_of):
    lines = [{**result(1, name, heap=8), "heap": "2x"} for name in "ab"]
    unfinished = {**result(1, "a", "q", heap=8), "heap": "2x"}
    no_heap = result(1, "a", "q", phase="min-heap", outcome="crash")
    for extra, status in (unfinished, 0), (no_heap, 1):
        [overall] = report_of([*lines, extra], status=status)["geometric_means"]
        assert (overall["programs"], overall["compared"], overall["ratio"]) == (2, 1, None)


def test_warm_ups_and_probes_are_set_apart(report_of):
    [cell] = report_of([result(9, phase="warmup"), result(7, phase="search"), result(1)])["cells"]
    assert (cell["launches"], cell["time_s"]) == (1, 1)


def test_baseline_outvotes_the_rest_and_a_tie_trusts_nobody(report_of):
    baseline = result(1, "java", output="right")
    baseline["configuration"]["baseline"] = True
    cells = report_of([result(1), result(1), baseline], status=1)["cells"]
    assert [(c["configuration"], c["good"]) for c in cells] == [("java", 1), ("a", 0)]
    cells = report_of([result(1), result(1, "b", output="other")], status=1)["cells"]
    assert [c["failures"] for c in cells] == ["1 wrong-output"] * 2


def test_machines_and_builds_stay_apart_and_a_line_counts_once(report_of):
    first, rebuilt = result(1), result(4)
    rebuilt["configuration"]["id"] = "newer"
    cells = report_of([first, first, rebuilt, result(8, machine="n")])["cells"]
    assert [(c["machine"], c["configuration"], c["launches"], c["time_s"]) for c in cells] == [
        ("m", "a #a", 1, 1), ("m", "a #newer", 1, 4), ("n", "a #a", 1, 8)]


def test_ratios_are_at_equal_heaps_and_to_the_chosen_reference(report_of):
    lines = [result(8, heap=8), result(2, "b", heap=8), result(3, heap=16), result(1, "b", heap=16)]
    cells = report_of(lines, "--relative-to=b")["cells"]
    assert [cell["ratio"] for cell in cells] == approx([4, 1, 3, 1])
