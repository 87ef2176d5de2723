"""What the operator hands the API for one wiki's chat."""

from kubewiki.sources.origin import HostPolicy
from kubewiki.specs.run import Assignment


class ChatAssignment(Assignment):
    policy: HostPolicy | None = None
    """Where the endpoint may lead, if a tenant gave it."""
