"""A simulated model provider: the three wires over HTTP, as strict as the vendors."""

from tests.support.provider.faults import Faults
from tests.support.provider.prompt import Answer, Prompt, Refusal, Turn
from tests.support.provider.server import Record, SimulatedProvider

__all__ = ["Answer", "Faults", "Prompt", "Record", "Refusal", "SimulatedProvider", "Turn"]
