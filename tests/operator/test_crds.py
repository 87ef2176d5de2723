from pathlib import Path

import pytest

from kubewiki.specs.base import parse
from kubewiki.specs.repository import RepositorySpec
from kubewiki_operator.crds import generated
from tests.support.kube import KubeError

API = "kubewiki.dev/v1alpha1"
GIT = {"git": {"url": "https://git.example/acme/app"}}


def test_generated_files_are_current():
    for path, text in generated(Path(__file__).parents[2]).items():
        assert path.read_text() == text, f"{path} is stale: run python -m kubewiki_operator.crds"


def test_the_servers_defaults_are_the_models(kube):
    made = kube.create(API, "WikiRepository", kube.namespace(), "app", spec={"source": GIT})
    assert made["spec"]["interval"] == "10m"
    assert made["status"] == {"observedGeneration": -1}
    assert parse(RepositorySpec, made["spec"], "spec") == RepositorySpec(source=GIT)


@pytest.mark.parametrize(
    ("spec", "advice"),
    [
        ({"source": {}}, "exactly one of git, archive and local"),
        ({"source": GIT | {"local": {"root": "a"}}}, "exactly one of git, archive and local"),
        ({"source": {"git": {"url": "git@git.example:a/b"}}}, "ssh://git@host/org/repo"),
        ({"source": {"git": {"url": "https://me:pw@git.example/a"}}}, "put it in a Secret"),
        ({"source": {"local": {"root": "a", "path": "b/../.."}}}, "may not hold '..'"),
        ({"source": GIT, "interval": "10 minutes"}, "like 90s, 10m"),
        ({"source": GIT, "languages": ["English"]}, "like en, zh or pt-BR"),
        ({"source": GIT, "generation": {"budget": {"usd": "$5"}}}, "plain number in quotes"),
        ({"source": GIT, "visibility": "public"}, "supported values"),
        ({"source": GIT, "branch": "main"}, "unknown field"),
    ],
)
def test_a_wrong_repository_is_refused_with_advice(kube, spec, advice):
    with pytest.raises(KubeError, match=advice):
        kube.create(API, "WikiRepository", "default", "wrong", spec=spec)


def test_a_provider_needs_a_preset_or_an_endpoint(kube):
    with pytest.raises(KubeError, match="give a preset, or give type, baseUrl and model"):
        kube.create(API, "WikiProvider", "default", "wrong", spec={"model": "m"})


def test_extra_body_is_kept(kube):
    models = [{"name": "m", "extraBody": {"a": {"b": [1]}}}]
    spec = {"preset": "openai", "baseUrl": "http://127.0.0.1:1/v1", "models": models}
    made = kube.create(API, "WikiProvider", kube.namespace(), "llm", spec=spec)
    assert made["spec"]["models"] == models
