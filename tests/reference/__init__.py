"""Values computed independently of the product, and the points at which the compressible model is tested."""

import json
from pathlib import Path

COMPRESSIBLE = {
    case["id"]: case for case in json.loads((Path(__file__).parent / "compressible.json").read_text())["cases"]
}


def compressible_point(**changes):
    matrix = {"N": 128, "M": 64, "seed": 1, "matrix": "sign", "condition": 100, "field": "real"}
    signal = {"nu": 2.05, "tau": 2, "T": 1, "power": 1e-3, "variances": "random", "target": "x"}
    noise = {"snr": 40, "noise": "known", "c": 3, "noise_var": None}
    return matrix | signal | noise | {"update": "fast", "tol": None, "max_iter": None} | changes
