"""Our solvers against other packages, on the same problems.

Ours go through `sparsedash.solve`, so its checks and scaling are timed too, and nothing about A is kept between calls.
"""

import warnings
from functools import cache, partial

import sparsedash
from benchmarks.peer_calls import PEERS, lasso
from benchmarks.timing import Batch, db, ms, table, timed, times

SIZES = (100, 370, 1000)
EQUAL_DB = 0.1
BATCH, ALONE = 100, 3
"""Problems in a batch, and how many of them are also solved one at a time."""
PATIENCE = 3.0
"""A peer that needs more seconds than this for the batch gets its first problems only, and is compared on those."""


def one_at_a_time(call, batch):
    """Mean seconds for a problem that comes alone."""
    count = min(ALONE, batch.Y.shape[1])
    return sum(timed(call, batch.part([column]))[0] for column in range(count)) / count


def together(call, batch):
    """Seconds per problem, and x."""
    seconds, x = timed(call, batch)
    return seconds / batch.Y.shape[1], x


def run_peer(peer, batch):
    """The problems it solved; seconds at its defaults, at its best and at its best alone; and its MSE."""
    first = timed(peer.call, batch.part([0]))[0]
    batch = batch if first < PATIENCE / BATCH else batch.part(slice(max(2, int(PATIENCE / first))))
    calls = [partial(peer.call, **settings) for settings in ({}, *peer.settings)]
    runs = [(seconds, batch.mse_db(x), call) for call in calls for seconds, x in [together(call, batch)]]
    accurate = [run for run in runs if run[1] <= runs[0][1] + EQUAL_DB]
    best, mse_db, _ = min(accurate, key=lambda run: run[0])
    alone = best if first > 0.1 else min(one_at_a_time(call, batch) for *_, call in accurate)
    return batch, runs[0][0], best, alone, mse_db


@cache
def lasso_seconds(N):
    return together(lasso, Batch.draw(N, "real", 20))[0]


def compare(peer, N):
    def ours(batch):
        return sparsedash.solve(batch.A, batch.Y, peer.ours, **{name: getattr(batch, name) for name in peer.told}).x

    batch = Batch.draw(N, peer.field, BATCH)
    if peer.call:
        solved, usual, best, alone, their_db = run_peer(peer, batch)
    else:
        multiple, their_db = peer.carried[N]
        solved, (usual, best, alone) = batch, 3 * [multiple * lasso_seconds(N)]
    if (our_alone := one_at_a_time(ours, batch)) > 0.1:
        batch = batch.part(slice(max(10, 0 if peer.carried else solved.Y.shape[1])))
        solved = batch if peer.carried else solved
    seconds, x = together(ours, batch)
    name = peer.name + ("" if peer.call else " (carried)")
    ratios = usual / seconds, best / seconds, peer.goals[N >= 500], alone / our_alone
    our_db = solved.mse_db(x[:, : solved.Y.shape[1]])
    return name, f"`{peer.ours}`", N, ms(seconds), *map(times, ratios), db(their_db), db(our_db)


def report():
    warnings.simplefilter("ignore")
    header = "Peer", "Ours", "N", "Our ms", "Its defaults", "Its best", "Goal", "One problem", "Its dB", "Our dB"
    cases = ((peer, N) for peer in PEERS for N in SIZES if peer.call or N in peer.carried)
    table("Against other packages", header, (compare(*case) for case in cases))
