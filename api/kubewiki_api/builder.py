"""What starts runs and deletes wikis: this process on a laptop, the operator in a cluster."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from kubewiki.sources.origin import Origin
from kubewiki.specs.base import Stage
from kubewiki.specs.repository import ProviderRef, Visibility
from kubewiki.specs.run import Assignment
from kubewiki.store.wikis import Wiki


@dataclass(frozen=True)
class Submission:
    namespace: str
    name: str
    origin: Origin
    branch: str | None
    """None for the default branch. For a wiki that exists, one more branch."""
    language: str | None
    """None for those that the wiki has, or else English."""
    visibility: Visibility
    secret: str | None = None
    """In a cluster: the Secret that holds the git credentials."""
    provider: ProviderRef | None = None
    """In a cluster. None for the default one."""
    may_update: bool = True
    """Whether the caller may also change a wiki that is already at this address."""


class Builder(Protocol):
    """The caller's rights have been checked. No method waits for a run to end."""

    @property
    def stages(self) -> Mapping[Stage, Assignment]:
        """The models that this process writes with."""

    async def submit(self, submission: Submission) -> None:
        """Declare the wiki and start building it."""

    async def update(self, wiki: Wiki, branch: str | None) -> None:
        """Look for commits and approved corrections now, on this branch or on all."""

    async def regenerate(self, wiki: Wiki, pages: Sequence[str]) -> None:
        """Write these pages afresh on every branch; with none named, the whole wiki."""

    async def delete(self, wiki: Wiki) -> None:
        """Hide the wiki and end its runs."""
