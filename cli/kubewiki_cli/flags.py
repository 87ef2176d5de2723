"""The flags that `generate` and `up` share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., object])


@dataclass(frozen=True)
class Flags:
    name: str | None = None
    branch: Sequence[str] = ()
    language: Sequence[str] = ()
    force: bool = False
    yes: bool = False
    provider: str | None = None
    base_url: str | None = None
    model: str | None = None
    context_window: int | None = None
    budget: int | None = None
    no_model: bool = False


_OPTIONS = (
    click.option("--name", metavar="WIKI", help="The wiki's address, such as team/app."),
    click.option(
        "--branch",
        multiple=True,
        metavar="B",
        help="A branch or glob. For a folder, reads committed content. Repeatable.",
    ),
    click.option(
        "--language",
        multiple=True,
        metavar="L",
        help="A language tag. The first is written, and others are translated. Repeatable.",
    ),
    click.option("--force", is_flag=True, help="Plan and write everything afresh."),
    click.option("--yes", "-y", is_flag=True, help="Do not ask before spending."),
    click.option("--provider", metavar="PRESET", help="Such as anthropic, openai or ollama."),
    click.option("--base-url", metavar="URL", help="The provider's API, if not its usual one."),
    click.option("--model", metavar="M", help="The model, if not the preset's."),
    click.option(
        "--context-window", metavar="N", type=click.IntRange(4096), help="The model's, in tokens."
    ),
    click.option(
        "--budget", metavar="TOKENS", type=click.IntRange(0, 2**53), help="The most to spend."
    ),
    click.option("--no-model", is_flag=True, help="Use no model: make an outline edition."),
)


def building_options(command: F) -> F:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
