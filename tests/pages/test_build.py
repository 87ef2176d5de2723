import hashlib
from importlib.resources import files


def test_the_installed_mermaid_is_the_pinned_one_with_its_licences():
    vendor = files("kubewiki.pages") / "vendor"
    script = (vendor / "mermaid-13.0.0.min.js").read_bytes()
    assert hashlib.sha256(script).hexdigest().startswith("bf855332d909c8a5")
    assert "MIT" in (vendor / "LICENSE").read_text()
