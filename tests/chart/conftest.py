import json
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.support.programs import CACHE, program

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def helm():
    path = program("helm", "kubernetes-helm=4.2.0", also_in=[CACHE / "tools" / "bin"])

    def run(*arguments, stdin=None):
        done = subprocess.run([path, *arguments], input=stdin, capture_output=True, text=True)
        if done.returncode:
            raise ValueError(done.stderr)
        return done.stdout

    return run


@pytest.fixture(scope="session")
def render(helm):
    """The objects of a release in the namespace `wiki`, by `Kind/name`."""

    def run(chart=ROOT / "charts/kubewiki", **values):
        values = json.dumps({"image": {"repository": "example/kubewiki"}} | values)
        text = helm("template", "kubewiki", chart, "-n", "wiki", "-f", "-", stdin=values)
        objects = {}
        for item in filter(None, yaml.load_all(text, yaml.CSafeLoader)):
            namespace = item["metadata"].get("namespace", "wiki")
            elsewhere = "" if namespace == "wiki" else f" in {namespace}"
            objects[f"{item['kind']}/{item['metadata']['name']}{elsewhere}"] = item
        return objects

    return run


@pytest.fixture(scope="session")
def everything():
    """Values that turn on every option."""
    return yaml.safe_load(Path(__file__).with_name("everything.yaml").read_text())
