"""Every figure in one HTML file, with no scripts and nothing to fetch."""

from base64 import b64encode
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment, PackageLoader

from sparsedash import params
from sparsedash.experiment.task import Samples, merged
from sparsedash.io.tables import as_cells
from sparsedash.study.export import Export
from sparsedash.study.library import Library
from sparsedash.study.recipe import local_command
from sparsedash.version import __version__


class Report:
    def __init__(self, library: Library, most_trials: Any = None) -> None:
        self.library = library
        most = params.TRIALS.parse(params.TRIALS.limits[1] if most_trials is None else most_trials)
        self.views = {}
        for key, exhibit in library.exhibits.items():
            fewer = {"trials": most} if exhibit.complete({}).get("trials", 0) > most else {}
            self.views[key] = exhibit.open(exhibit.complete(fewer))
        self.demand = merged(*(view.demand for view in self.views.values()))

    def html(self, samples: Mapping[str, Samples]) -> str:
        entries, exhibits = {}, self.library.exhibits
        for key, view in self.views.items():
            charts = [Export(exhibits[key], view, samples, name) for name in view.charts]
            tables = [Export(exhibits[key], view, samples, name) for name in view.tables]
            entries[key] = {
                "drawing": (charts + tables)[0].drawing,
                "images": [(chart.panel.title, b64encode(chart.to_bytes("svg")).decode()) for chart in charts],
                "settings": view.settings,
                "command": local_command(exhibits[key], view),
                "tables": [as_cells(table.rows) for table in tables],
            }
        template = Environment(loader=PackageLoader("sparsedash.study", ""), autoescape=True).get_template(
            "report.html"
        )
        return template.render(
            sections=self.library.sections,
            entries=entries,
            departures=self.library.departures,
            sources=self.library.sources,
            version=__version__,
        )
