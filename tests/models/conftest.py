import os

import pytest

from kubewiki.models import failures


@pytest.fixture(autouse=True)
def no_ambient_provider(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(failures, "LONGEST_BACKOFF", 0.005)
