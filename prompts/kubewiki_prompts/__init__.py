"""The prompts, one Markdown file a task. A file in KUBEWIKI_PROMPTS_DIR replaces its namesake."""

import os
from pathlib import Path

_OWN = Path(__file__).parent


def names() -> list[str]:
    return sorted(path.stem for path in _OWN.glob("*.md"))


def override_folder() -> Path | None:
    folder = os.environ.get("KUBEWIKI_PROMPTS_DIR")
    return Path(folder) if folder else None


def load(name: str) -> str:
    folder = override_folder()
    if folder is None or not (folder / f"{name}.md").is_file():
        folder = _OWN
    return (folder / f"{name}.md").read_text(encoding="utf-8-sig", errors="replace").strip()
