import numpy as np
import pytest
from scipy.signal import find_peaks

from sparsedash.study.examples import mri, radar
from tests.helpers import relative_error


def test_mri_recovery_is_far_better_than_zero_filling():
    scan = mri(0.3, seed=1)
    assert scan["status"] == "converged" and scan["recovered"].shape == (128, 128)
    assert scan["mask"].mean() == pytest.approx(0.3, abs=1e-3) and scan["mask"][62:67, 62:67].all()
    assert relative_error(scan["recovered"], scan["truth"]) < 0.2 * relative_error(scan["zero_filled"], scan["truth"])


@pytest.mark.parametrize("seed", range(8))
def test_radar_resolves_a_pair_that_the_matched_filter_merges(seed):
    scene = radar(24, 25, 3, seed)

    def central_peaks(name):
        angles = scene["angles"][find_peaks(scene[name], height=0.4, prominence=0.2)[0]]
        return angles[np.abs(angles) < 15]

    assert scene["status"] == "converged" and np.diff(central_peaks("truth")) == pytest.approx([3])
    assert len(central_peaks("matched")) == 1
    assert central_peaks("recovered") == pytest.approx(central_peaks("truth"), abs=0.5)


def test_settings_out_of_range_are_refused():
    with pytest.raises(ValueError, match="sampling"):
        mri(0, seed=1)
    with pytest.raises(ValueError, match="sensors"):
        radar(1000, 25, 3, seed=1)
