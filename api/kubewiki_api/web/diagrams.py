"""Diagrams as images. A browser lets an SVG in an `<img>` run no script and load nothing."""

import base64
import html
import math
import re
from typing import NamedTuple

from kubewiki.pages.mermaid import render_svg

# Mermaid's variable: its light and its dark value.
_PALETTE = {
    "background": ("#ffffff", "#1a1f24"),
    "mainBkg": ("#edf6f5", "#1f3336"),
    "nodeBorder": ("#5c9c98", "#4f9691"),
    "primaryTextColor": ("#1d2529", "#e2e7ea"),
    "lineColor": ("#66737b", "#97a4ad"),
    "secondaryColor": ("#dde8e7", "#2c4447"),
    "clusterBkg": ("#f8f8f5", "#20262c"),
    "clusterBorder": ("#d5d6d0", "#3a444d"),
    "altBackground": ("#f8f8f5", "#20262c"),
    "compositeTitleBackground": ("#edf6f5", "#1f3336"),
    "noteBkgColor": ("#fdf5dc", "#3a321b"),
    "noteBorderColor": ("#dcc27a", "#7d6a33"),
    "noteTextColor": ("#1d2529", "#e2e7ea"),
}
_LIGHT, _DARK = (
    "".join(f"--mermaid-{name}:{values[theme]};" for name, values in _PALETTE.items())
    for theme in (0, 1)
)
# An image takes its colour scheme from the page. With a background of its own, it stays readable
# in a browser where it does not.
_STYLE = (
    f"<style>:root{{{_LIGHT}--mermaid-strokeWidth:1.25px;--mermaid-dropShadow:none;"
    "background:var(--mermaid-background);max-width:none!important}"
    f"@media (prefers-color-scheme:dark){{:root{{{_DARK}}}}}</style>"
)
_BOX = re.compile(r'viewBox="\S+ \S+ ([0-9.]+) ([0-9.]+)"')
_WORDS = re.compile(r">([^<>]++)</(?:text|tspan)>")
_MAX_DESCRIPTION = 400


class Picture(NamedTuple):
    url: str
    width: int
    height: int
    labels: str


def draw(source: str) -> Picture:
    """Blocking. Raises DiagramError."""
    svg = render_svg(source)
    box = _BOX.search(svg)
    width, height = (math.ceil(float(size)) for size in box.groups()) if box else (800, 400)
    labels = ", ".join(dict.fromkeys(html.unescape(text) for text in _WORDS.findall(svg)))
    themed = f"{svg.rpartition('</svg>')[0]}{_STYLE}</svg>"
    data = base64.b64encode(themed.encode(errors="replace")).decode()
    return Picture(f"data:image/svg+xml;base64,{data}", width, height, labels[:_MAX_DESCRIPTION])
