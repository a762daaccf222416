import numpy as np
import pytest
from scipy.signal import find_peaks

from sparsedash.recovery import Estimate
from sparsedash.solvers.base import Group
from sparsedash.study.examples import mri, radar, seismic
from sparsedash.study.sources import sources
from sparsedash.study.views.base import Canvas
from tests.built_in import find
from tests.helpers import relative_error


def test_mri_recovery_is_far_better_than_zero_filling():
    scan = mri(0.3, seed=1)
    assert scan["status"] == "converged" and scan["recovered"].shape == (128, 128)
    assert scan["mask"].mean() == pytest.approx(0.3, abs=1e-3) and scan["mask"][62:67, 62:67].all()
    assert relative_error(scan["recovered"], scan["truth"]) < 0.2 * relative_error(scan["zero_filled"], scan["truth"])


def test_mri_beats_zero_filling_where_gamp_does_not_settle():
    scan = mri(0.05, seed=1)
    assert scan["status"] == "converged" and scan["method"].startswith("LASSO")
    assert relative_error(scan["recovered"], scan["truth"]) < relative_error(scan["zero_filled"], scan["truth"])


@pytest.mark.parametrize("seed", [0, 1, 4, 10])
@pytest.mark.parametrize(("targets", "tolerance"), [("on-grid", 0.05), ("off-grid", 0.25)])
def test_radar_resolves_a_pair_that_the_matched_filter_merges(seed, targets, tolerance):
    scene = radar(24, 25, 3, seed, targets=targets)
    peaks = scene["places"][find_peaks(scene["backdrop"], height=0.4, prominence=0.2)[0]]
    assert np.sum(np.abs(peaks) < 15) == 1
    assert np.isin(scene["true_places"], scene["places"]).all() == (targets == "on-grid")
    assert scene["status"] == "converged"
    assert scene["centre"] == pytest.approx(np.sort(scene["true_places"]), abs=tolerance)


def test_a_link_to_radar_keeps_its_scene():
    """The numbers are those of commit 54eecfc."""
    scene = radar(**find("radar").resolve({"sensors": 16, "snr": 10, "separation": 4, "seed": 7}))
    assert np.sort(scene["true_places"]).tolist() == [-43.5, 2, 6, 33]
    assert scene["backdrop"][[0, 100, 200]] == pytest.approx([0.16303, 0.20509, 0.184], abs=1e-5)


def test_deconvolution_finds_the_reflectors_of_a_clean_trace():
    scene = seismic(20, 5, 40, seed=2)
    order = np.argsort(scene["true_places"])
    assert scene["centre"] == pytest.approx(scene["true_places"][order], abs=0.002)
    assert scene["amplitude"] == pytest.approx(scene["true_amplitudes"][order], abs=0.05)


def test_only_neighbours_with_one_waveform_are_one_source():
    x = np.zeros((12, 2), complex)
    x[2], x[3], x[8], x[9] = (3, 3j), (1, 1j), (1, 1), (1, -1)
    estimate = Estimate(x, None, 1, 1, "converged", "auto", groups=tuple(Group((k,), 1) for k in (2, 3, 8, 9)))
    found = sources(estimate, np.arange(12.0), off_grid=True)
    assert found["centre"] == pytest.approx([2.25, 8, 9]) and found["amplitude"] == pytest.approx([4, 1, 1])


def test_a_missed_and_a_false_source_are_both_reported():
    view = find("radar").open(find("radar").complete({}))
    found = {"places": np.arange(-60, 60, 0.5), "backdrop": np.zeros(240), "amplitude": np.ones(2)}
    found |= {"true_places": np.array([10.2, -20]), "true_amplitudes": np.ones(2), "centre": np.array([10.1, 40])}
    found |= {"low": np.array([9.5, 40]), "high": np.array([10.5, 40]), "probability": np.array([0.97, 0.6])}
    panels, words = view.show(found, Canvas())
    assert "1 of 2 targets to within 0.10°, and 1 where there is none" in words
    assert "from 9.5 to 10.5°, with probability 0.97" in words
    assert [(row["True"], row["Found in"], row["Error"]) for row in panels["sources"].rows] == [
        ("−20.00°", "missed", ""),
        ("10.20°", "9.5 to 10.5°", "−0.10°"),
        ("none", "40.0°", ""),
    ]


def test_settings_out_of_range_are_refused():
    with pytest.raises(ValueError, match="sampling"):
        mri(0, seed=1)
    with pytest.raises(ValueError, match="sensors"):
        radar(1000, 25, 3, seed=1)
