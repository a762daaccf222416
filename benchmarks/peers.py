"""Our solvers against other packages, on the same problems.

Ours go through `sparsedash.solve`, so its checks and scaling are timed too, and nothing about A is kept between calls.
"""

import warnings
from functools import partial

import numpy as np

import sparsedash
from benchmarks.peer_calls import PEERS
from benchmarks.timing import Batch, db, ms, table, timed, times

SIZES, COHERENT_SIZES = (50, 70, 150, 1000), (150, 1000)
EQUAL_DB = 0.1
BATCH, FEW = 100, 10
"""Problems in a large batch and a small one."""
MATRICES = 20
"""Lone problems and small batches are timed on so many, since a hard draw takes several times as long as the rest."""
PATIENCE = 1.5
"""A peer that needs more seconds than this for a batch gets its first problems only, and is compared on those."""


def side_by_side(calls, N, field, count, matrices, **settings):
    """Each call's mean seconds for a problem, when `count` of them come together."""
    batches = (Batch.draw(N, field, count, seed=seed, **settings) for seed in range(matrices))
    return np.mean([[timed(call, batch)[0] for call in calls] for batch in batches], axis=0) / count


def together(call, batch):
    """Seconds per problem, and x."""
    seconds, x = timed(call, batch)
    return seconds / batch.Y.shape[1], x


def compare(peer, N, **problem):
    def ours(batch):
        return sparsedash.solve(batch.A, batch.Y, peer.ours, **{name: getattr(batch, name) for name in peer.told}).x

    batch = Batch.draw(N, peer.field, BATCH, **problem)
    first = timed(peer.call, batch.part([0]))[0]
    solved = batch.part(slice(max(2, int(PATIENCE / first))))
    calls = [partial(peer.call, **settings) for settings in ({}, *peer.settings)]
    runs = [(seconds, solved.mse_db(x)) for call in calls for seconds, x in [together(call, solved)]]
    public, their_db = runs[0]
    tuned = min(seconds for seconds, mse_db in runs if mse_db <= their_db + EQUAL_DB)

    matrices = min(MATRICES, max(2, int(PATIENCE / first / FEW)))
    one, their_one = side_by_side((ours, peer.call), N, peer.field, 1, matrices, **problem)
    if first > PATIENCE / FEW:
        (few,), their_few = side_by_side((ours,), N, peer.field, FEW, matrices, **problem), public
    else:
        few, their_few = side_by_side((ours, peer.call), N, peer.field, FEW, matrices, **problem)
    many, x = together(ours, batch)
    ratios = their_one / one, their_few / few, public / many, tuned / many
    our_db = solved.mse_db(x[:, : solved.Y.shape[1]])
    return peer.name, f"`{peer.ours}`", N, ms(one), *map(times, ratios), db(their_db), db(our_db)


def report():
    warnings.simplefilter("ignore")
    header = (
        "Peer",
        "Ours",
        "N",
        "Our ms for one",
        "One",
        "Ten",
        "A hundred",
        "A hundred, peer tuned",
        "Its dB",
        "Our dB",
    )
    table("Against other packages", header, (compare(peer, N) for peer in PEERS for N in SIZES))
    l1_peers = [peer for peer in PEERS if peer.ours in ("lasso", "bpdn")]
    coherent = (compare(peer, N, matrix="steering", M=N // 3) for peer in l1_peers for N in COHERENT_SIZES)
    table("On steering vectors, with M = N/3", header, coherent)
