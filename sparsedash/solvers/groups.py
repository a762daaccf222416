"""Small sets of nearly parallel columns, of which at least one is probably in use.

They are the credible sets of Wang, Sarkar, Carbonetto and Stephens, "A simple new approach to variable selection in
regression, with application to genetic fine mapping", JRSS B 82 (2020), read here from a chain's own supports.
"""

import numpy as np

from sparsedash.linalg.arrays import Array
from sparsedash.linalg.matrix import Matrix
from sparsedash.solvers.base import Group

_WANTED, _REPORTED = 0.97, 0.5
"""A group grows until it has the first probability, and is dropped if it ends under the second."""
_PARALLEL = 0.5
"""The least overlap of a member with the group's most probable column."""
_WORTH_A_PLACE, _LEAST_SEED = 0.005, 0.03


def groups(matrix: Matrix, supports: Array, probability: Array) -> tuple[Group, ...]:
    """`supports` has a row for each state, padded with −1."""
    seen, places = np.unique(supports, return_inverse=True)
    in_use = np.zeros((len(seen), len(supports)), bool)
    in_use[places.reshape(supports.shape), np.arange(len(supports))[:, None]] = True
    seen, in_use = seen[seen >= 0], in_use[seen >= 0]
    share, free, found = in_use.mean(axis=1), np.ones(len(seen), bool), []
    seeds = np.argsort(-share, kind="stable")[: np.count_nonzero(share >= _LEAST_SEED)]
    unit = matrix.columns(seen) / np.sqrt(np.maximum(matrix.column_energy[seen], 1e-300))[:, None]
    for seed, parallel in zip(seeds, np.abs(unit[seeds].conj() @ unit.T) >= _PARALLEL, strict=True):
        if not free[seed]:
            continue
        members, held, rivals = [seed], in_use[seed], np.flatnonzero(parallel & free)
        while len(rivals) > 1 and np.count_nonzero(held) < _WANTED * len(held):
            # A rival stands in for the members. One that is as common beside them is a nonzero of its own.
            instead = np.count_nonzero(in_use[rivals] & ~held, axis=1) / len(held)
            instead[instead < share[rivals] / 2] = 0
            if instead.max() < _WORTH_A_PLACE:
                break
            members.append(rivals[instead.argmax()])
            held = held | in_use[members[-1]]
        chance = probability[seen[seed]] if len(members) == 1 else held.mean()
        if chance >= _REPORTED:
            free[members] = False
            found.append(Group(tuple(sorted(seen[members].tolist())), float(chance)))
    return tuple(sorted(found))
