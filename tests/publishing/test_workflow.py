import shlex

import yaml

from sparsedash.cli import publish
from sparsedash.cli.arguments import Parser
from tests.helpers import ROOT


def test_the_workflow_deploys_what_its_command_writes():
    jobs = yaml.safe_load((ROOT / "docs/github-pages.yml").read_text())["jobs"]
    steps = {step.get("uses", step.get("run")).partition("@")[0]: step for step in jobs["build"]["steps"]}
    (command,) = (shlex.split(name) for name in steps if name.startswith("sparsedash publish"))
    publish.prepare(parser := Parser())
    assert parser.parse_args(command[2:]).output == steps["actions/upload-pages-artifact"]["with"]["path"]
    assert steps["actions/cache/restore"]["with"].items() >= steps["actions/cache/save"]["with"].items()
    assert jobs["deploy"]["needs"] == "build"
    assert jobs["deploy"]["permissions"] == {"pages": "write", "id-token": "write"}
