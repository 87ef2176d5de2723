"""A model for the simulated provider that plans and writes sound wikis from what it is sent."""

import json
import re
from collections import defaultdict

from tests.support.provider import Answer
from tests.support.translator import translator

_FILE = re.compile(r'^<(file|diff) path=("(?:[^"\\]|\\.)*").*?>\n(.*?)\n</\1>$', re.M | re.S)
_NUMBERED = re.compile(r"[+ ]?(\d+): (.*)")
_DEFINES = re.compile(r"\s*(?:async |export |pub |public )*(?:def|class|func|fn|function) (\w+)")
_MAP_ROW = re.compile(r"^(.+?) \((\d+)(?: files, (\d+) lines)?\)", re.M)
LINES_A_PAGE = 600


def author(prompt, citations=25):
    if not prompt.system:
        return Answer("OK")
    if "WriteCatalog" in prompt.tools:
        return Answer(calls=[("WriteCatalog", {"items": plan(prompt)})])
    if "WriteDoc" not in prompt.tools:
        return Answer("NONE") if prompt.turns[0].text.startswith("<page>") else translator(prompt)
    if is_revision(prompt):
        return revise(prompt)
    return Answer(calls=[("WriteDoc", {"content": write(prompt, citations)})])


def title_of(prompt):
    """The page that a writer's or reviser's prompt is for, or None for another prompt."""
    first = prompt.turns[0].text.partition("\n")[0]
    return first.removeprefix("Page: ") if first.startswith("Page: ") else None


def is_revision(prompt):
    return bool(title_of(prompt)) and "\n<page>\n" in prompt.turns[0].text


def plan(prompt):
    """A page for each folder, or for each few hundred lines of a large one."""
    message = prompt.turns[0].text
    sections = dict(s.partition("\n")[::2] for s in message.partition("# Map\n")[2].split("\n## "))
    source = next((text for name, text in sections.items() if name.startswith("Source")), "")
    folders = defaultdict(list)
    for path, count, folder_lines in _MAP_ROW.findall(source):
        folder = path.rstrip("/") if folder_lines else path.rpartition("/")[0]
        folders[folder].append((path, int(folder_lines or count)))
    whole_wiki = "Plan the wiki." in message
    items = [_item("Overview", ["README*"])] if whole_wiki else []
    if "notes have changed" in message:
        return [_item("Overview", [])]
    for folder, files in folders.items():
        groups, size = [], LINES_A_PAGE
        for path, lines in files:
            if size >= LINES_A_PAGE:
                groups.append([])
                size = 0
            groups[-1].append(path)
            size += lines
        name = folder.replace("/", " ") or "top level"
        titles = [f"{name} {n}" if n > 1 else name for n in range(1, len(groups) + 1)]
        items += [
            _item(title.capitalize(), files) for title, files in zip(titles, groups, strict=True)
        ]
    return items


def shown(prompt):
    """Runs of neighbouring lines that the prompt shows, as (path, [(number, text)])."""
    runs = []
    for turn in prompt.turns:
        for _, name, body in _FILE.findall(turn.text):
            for piece in body.split("\n...\n"):
                matches = filter(None, map(_NUMBERED.fullmatch, piece.split("\n")))
                if lines := [(int(match[1]), match[2]) for match in matches]:
                    runs.append((json.loads(name), lines))
    return runs


def ranges(prompt, most):
    """(path, first, last, name): the openings of definitions, or else of files."""
    own = re.search(r"^Its files: (.*)", prompt.turns[0].text, re.M)
    runs = shown(prompt)
    runs = [run for run in runs if own and run[0] in own[1]] or runs
    found = []
    for path, lines in runs:
        starts = [at for at, (_, text) in enumerate(lines) if _DEFINES.match(text)]
        for at, following in zip(starts, [*starts[1:], len(lines)], strict=False):
            body = [number for number, text in lines[at:following][:15] if text.strip()]
            found.append((path, body[0], body[-1], _DEFINES.match(lines[at][1])[1]))
    found = found or [(path, lines[0][0], lines[:5][-1][0], None) for path, lines in runs]
    step = max(len(found) / most, 1)
    return [found[int(n * step)] for n in range(min(most, len(found)))]


def write(prompt, citations=25):
    page = [f"# {title_of(prompt)}"]
    heading = None
    for path, first, last, name in ranges(prompt, citations):
        if path != heading:
            heading = path
            page.append(f"## Part {len(page)}")
        subject = f"`{name}`" if name else "This file"
        page.append(
            f"{subject} does step {len(page)} of this part's work, and the rest of the code "
            f"relies on it in the way that lines like these show. [[{path}:{first}-{last}]]"
        )
    page.append('```mermaid\nflowchart LR\n  A["request"] --> B["answer"]\n```')
    return "\n\n".join(page)


def revise(prompt):
    """Drops what is gone, and rewords the first paragraph whose lines changed."""
    message = prompt.turns[0].text
    why, _, rest = message.partition("\n<page>\n")
    page = rest.partition("</page>")[0]
    faults = why + "".join(turn.text for turn in prompt.turns[1:] if turn.role != "assistant")
    wrong = {"[[gone:", *re.findall(r"`[^`\n]+`", faults)}
    changed = re.findall(r"\[\[[^\]]+\]\]", why)
    edits = []
    for paragraph in dict.fromkeys(page.split("\n\n")):
        if any(mark in paragraph for mark in wrong):
            edits.append({"old": paragraph, "new": ""})
        elif any(mark in paragraph for mark in changed):
            edits.append({"old": paragraph, "new": f"Now: {paragraph}"})
    if len(prompt.turns) > 1:
        seen = "".join(json.dumps(turn.calls) for turn in prompt.turns)
        edits = [edit for edit in edits if json.dumps(edit["old"]) not in seen]
    calls = [("EditDoc", edit) for edit in edits]
    if len(prompt.turns) == 1 and (added := _additions(prompt, why, page)):
        calls.append(("AppendDoc", {"content": added}))
    return Answer("" if calls else "Unchanged", calls)


def _additions(prompt, why, page):
    notes = re.findall(r"^- (.*)", why.partition("Corrections from")[2].partition("\n\n")[0], re.M)
    wanted = " ".join(re.findall(r"(?:gained|new files): (.*)", why))
    new = [r for r in ranges(prompt, 1000) if r[0] in wanted or (r[3] and r[3] in wanted)]
    added = [f"`{name or path}` is also here. [[{path}:{a}-{b}]]" for path, a, b, name in new[:3]]
    return "\n\n".join(text for text in [*notes, *added] if text not in page)


def _item(title, files):
    path = title.lower().replace(" ", "-")
    return {"title": title, "path": path, "purpose": f"What {title} does.", "files": files}
