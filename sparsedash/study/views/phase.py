"""The phase diagram of one solver."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from itertools import takewhile

from sparsedash.bounds import donoho_tanner, replica, state_evolution
from sparsedash.bounds.base import ONE_SNAPSHOT, SPARSE, unless
from sparsedash.charts.finding import matrices_covered, wrong_noise
from sparsedash.charts.phase import is_pending, phase_chart
from sparsedash.charts.phase_regions import Curve, Thresholds
from sparsedash.charts.text import db, plural, position
from sparsedash.experiment.models import model_of
from sparsedash.experiment.results import Row
from sparsedash.experiment.settings import scaled
from sparsedash.experiment.task import Samples, merged
from sparsedash.experiment.trials import Trials
from sparsedash.model.scenario import Scenario
from sparsedash.params import Choice, Number, Values, listed
from sparsedash.solvers import SOLVERS
from sparsedash.study.views.base import Canvas, Drawing, Panel, View

GRID = 16
CELL_TRIALS = Number("cell_trials", "Trials per cell", 10, "Draws in each cell.", (1, 1000), whole=True)
SUCCESS = Number("success", "Success below (dB)", -10.0, "Most error, against ‖x‖², that counts as success.", (-60, -1))


def solver_choice() -> Choice:
    return Choice(
        "solver",
        "Solver",
        "gamp",
        "Whose phase diagram.",
        {key: s.label for key, s in SOLVERS.items() if s.listed},
    )


_RATIOS = [column / GRID for column in (0.5, *range(1, GRID + 1))]
_NO_L1 = unless(state_evolution.INDEPENDENT_ENTRIES, SPARSE, ONE_SNAPSHOT)


@lru_cache(maxsize=128)
def _curve(threshold: Callable[..., float | None], *case: float) -> Curve:
    return {ratio: threshold(ratio, *case) or 0 for ratio in _RATIOS}


def _theory(settings: Values) -> tuple[Thresholds, list[str]]:
    """The thresholds that hold here, and a remark on each of the others."""
    scenario = Scenario.at(settings)
    case = settings["snr"], scenario.is_complex, settings["success"], scenario.T
    theories = {
        "state-evolution": (state_evolution.STATE_EVOLUTION.declines, state_evolution.threshold, case),
        "replica": (replica.REPLICA.declines, replica.threshold, case),
        "ℓ1": (_NO_L1, donoho_tanner.threshold, (scenario.is_complex,)),
    }
    curves: list[Curve] = []
    missing: dict[str, list[str]] = {}
    for name, (declines, threshold, arguments) in theories.items():
        if reason := declines(scenario):
            missing.setdefault(reason, []).append(name)
        curves.append({} if reason else _curve(threshold, *arguments))
    remarks = [
        f"No {listed(names).replace(' and ', ' or ')} threshold is drawn: {why}." for why, names in missing.items()
    ]
    return Thresholds(*curves), remarks


def _key(thresholds: Thresholds) -> str:
    """What the regions and lines that are drawn mean."""
    sentences = {
        "The lines are for large N.": any(thresholds),
        "Easy: message passing succeeds.": thresholds.easy,
        "Hard: the best estimator does, but no fast one is known.": thresholds.hard,
        "The hard region is absent here, or too thin to see.": thresholds.easy and not thresholds.hard,
        "Impossible: no estimator succeeds unless told the support.": thresholds.possible,
        "The ℓ1 line is for exact recovery without noise.": thresholds.l1,
    }
    return " ".join(words for words, applies in sentences.items() if applies)


class CellTrials(Trials):
    @property
    def early_edges(self) -> tuple[int, ...]:
        """A block is run whole. With a curve's blocks, a cell that needs ten trials would run fifty."""
        return 10, 20


class Phase(View):
    charts = ("phase",)
    invitation = "Click a cell to open its curves."

    def __init__(self, settings: Values) -> None:
        super().__init__(settings)
        self.solver = SOLVERS[settings["solver"]]
        heights = [max(2, scaled(settings["N"], column, GRID)) for column in range(1, GRID + 1)]
        self.grid = [[{**settings, "M": M, "L": scaled(M, row, GRID)} for M in heights] for row in range(1, GRID + 1)]
        self.column = min(max(round(settings["M"] / settings["N"] * GRID), 1), GRID) - 1
        # Column by column, since each shares one matrix. The one that the finding speaks of goes first.
        order = dict.fromkeys([self.column, *range(GRID)])
        points = [line[column] for column in order for line in self.grid]
        self.cells = {(p["M"], p["L"]): CellTrials.at(self.solver, p | {"trials": p["cell_trials"]}) for p in points}
        able = (task for task in self.cells.values() if not self.solver.declines(task.scenario))
        self.demand = merged(dict.fromkeys(able, int(settings["cell_trials"])))

    def _row(self, point: Values, samples: Mapping[str, Samples]) -> Row:
        row = {"method": self.solver.key, **{size: point[size] for size in "NML"}, "success_rate": None}
        cell = self.cells[point["M"], point["L"]]
        if reason := self.solver.declines(cell.scenario):
            return row | {"note": reason}
        if (found := samples.get(cell.key)) is None:
            return row
        success = found["error"] <= 10 ** (point["success"] / 10) * found["energy"]
        return row | {
            "success_rate": float(success.mean()),
            "trials": len(success),
            "failed": int(found["failed"].sum()),
        }

    def _finding(self, column: list[Row], predicted: float | None) -> str:
        """The limit at the sliders' M. None is stated until every cell up to it has all its trials."""
        settings, M = self.settings, column[0]["M"]
        passed = list(takewhile(lambda row: (row["success_rate"] or 0) >= 0.5, column))
        deciding = column[: len(passed) + 1]
        where = f"{position(settings, 'snr')} with M = {M}"
        prediction = f"state evolution puts GAMP's limit at {predicted * M:.0f}" if predicted else ""
        if any(row.get("trials", 0) < settings["cell_trials"] and "note" not in row for row in deciding):
            state = "; ".join(filter(None, ["Its limit is not known yet", prediction]))
            return f"Where does {self.solver.label} recover x at {where}? {state}."
        reach = f"succeeds at least half the time up to L = {passed[-1]['L']}" if passed else "mostly fails"
        if "note" in deciding[-1]:
            reach = f"{reach}, and is not run past that" if passed else "is not run"
        name = self.solver.label_at(settings)
        return "; ".join(filter(None, [f"At {where}, {name}{',' * (',' in name)} {reach}", prediction])) + "."

    def draw(self, samples: Mapping[str, Samples], canvas: Canvas, running: bool = False) -> Drawing:
        settings = self.settings
        grid = [[self._row(point, samples) for point in line] for line in self.grid]
        rows = [row for line in grid for row in line]
        theory, remarks = _theory(settings)
        here = settings["M"] / settings["N"], settings["L"] / settings["M"]
        methods = tuple(dict.fromkeys([self.solver.key, *settings["methods"]]))
        chart = phase_chart(grid, theory, here, self.solver.style.hue, canvas["phase"], methods)
        words = self._finding([line[self.column] for line in grid], theory.easy.get((self.column + 1) / GRID))

        ran, pending = [row for row in rows if "trials" in row], sum(map(is_pending, rows))
        done = f"{plural(min((row['trials'] for row in ran), default=0), 'trial')} per cell"
        counts = [min(task.lanes, settings["cell_trials"]) for task in self.cells.values()]
        done += f" over {matrices_covered(counts)}"
        if pending:
            done = f"{plural(pending, 'cell')} of {len(ran) + pending} not run yet"
        evidence = (
            f"Success is an error at least {db(-settings['success'])} dB under ‖x‖². {done}, seed {settings['seed']}; "
            f"{sum(row['failed'] for row in ran):,} runs diverged."
        )
        further = model_of(settings).describe(settings), wrong_noise([settings]), _key(theory)
        evidence = " ".join(filter(None, [evidence, *further, self.invitation]))
        remarks += [f"Blank cells are not run: {row['note']}." for row in rows if "note" in row][:1]
        return Drawing({"phase": Panel("Share of trials that succeed", chart, rows)}, words, evidence, remarks)
