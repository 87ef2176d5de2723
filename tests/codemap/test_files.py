import pytest

from kubewiki.codemap.facts import facts_key
from kubewiki.codemap.files import language_of, primary_language, role_of
from kubewiki.snapshot import File, Snapshot

ROLES = {
    "source": "src/app.py lib/x.unheard bin/tool main.tf pkg/deploy/run.go doc/man.go src/latest.py"
    " django/test/client.py src/main/java/com/example/test/App.java security.py dockerfile.go",
    "test": "tests/data.json a_test.go src/a.spec.ts src/test/java/A.java pkg/test/a.js"
    " FooTests.cs gem/spec/a.rb conftest.py",
    "build": "Makefile Dockerfile.dev .github/workflows/ci.yml charts/x/values.yaml setup.py"
    " web/package.json deploy/up.sh CMakeLists.txt requirements-dev.txt",
    "docs": "README LICENSE-MIT docs/conf.py NOTES.MD",
    "example": "examples/a/main.go",
    "config": ".gitignore tsconfig.json jest.config.js",
    "other": "static/a.css locale/de.po x-1.dist-info/RECORD go.sum runs/1/summary",
}


@pytest.mark.parametrize("role", ROLES)
def test_roles(role):
    assert [path for path in ROLES[role].split() if role_of(path) != role] == []


def test_languages():
    paths = ["a/B.PY", "x.ex", "Dockerfile.dev", "CMakeLists.txt", "x.unheard", ".go"]
    assert [*map(language_of, paths)] == ["Python", "Elixir", "Dockerfile", "CMake", None, None]


def test_the_primary_language_is_that_of_the_source():
    assert primary_language(Snapshot.of({"a.go": "x", "tests/b.py": "x" * 99})) == "Go"
    assert primary_language(Snapshot.of({"a.cc": "x", "a.h": "x" * 99})) == "C++"
    assert primary_language(Snapshot.of({"a.md": "x"})) == "Markdown"
    assert primary_language(Snapshot.of({})) is None


def test_facts_are_cached_by_grammar_and_content():
    file = File.of("x")
    assert facts_key("a.ts", file) == facts_key("b/c.ts", file) != facts_key("a.tsx", file)
    assert facts_key("a.ts", file) != facts_key("a.ts", File.of("y"))
    assert len(facts_key("a.ts", file)) <= 64
    assert facts_key("a.ex", file) is None
