"""Values computed independently of the product, and the points at which the compressible model is tested."""

import json
from pathlib import Path

COMPRESSIBLE = {
    case["id"]: case for case in json.loads((Path(__file__).parent / "compressible.json").read_text())["cases"]
}


def compressible_point(**changes):
    """Settings for `scenario_at`, `trials_of` and `bound_of`."""
    signal = {"nu": 2.05, "T": 1, "variances": "random"}
    return {"model": "compressible", "M": 64, "snr": 40, "noise": "known"} | signal | changes
