"""A WikiProvider's status: whether it works, and what it has cost this month."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import get_args

from pydantic_core import to_json

from kubewiki.cost import dollars
from kubewiki.errors import InputError, KubewikiError
from kubewiki.models.endpoint import Endpoint
from kubewiki.models.probe import probe
from kubewiki.specs.base import Stage
from kubewiki.store import usage
from kubewiki_operator import conditions, metrics
from kubewiki_operator.cluster import PROVIDERS, Key, Object, annotation
from kubewiki_operator.conditions import Verdict
from kubewiki_operator.context import Context
from kubewiki_operator.records import Problem
from kubewiki_operator.statuses import ProviderStatus
from kubewiki_operator.work import WorkQueue, report

_RETRY_SECONDS = (30, 120, 600, 1800)


@dataclass
class _Probe:
    fingerprint: str
    task: asyncio.Task[Problem | None]
    failures: int
    retry_at: float | None = None


class Providers:
    def __init__(self, context: Context) -> None:
        self.queue = WorkQueue(self._reconcile, workers=2)
        self._context = context
        self._probes: dict[Key, _Probe] = {}
        self._month = ""
        self._spending: dict[str, usage.Total] = {}

    async def count_spending(self) -> None:
        await self._context.migrate()
        first = datetime.now(UTC).replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        totals = await self._context.database.read(usage.report, ["provider"], first)
        self._month, self._spending = f"{first:%Y-%m}", {each.group[0]: each for each in totals}
        for key in self._context.mirror.objects[PROVIDERS]:
            self.queue.add(key)

    async def _reconcile(self, key: Key) -> float | None:
        body = self._context.mirror.objects[PROVIDERS].get(key)
        if not body:
            self._forget_probe(key)
            for gauge in metrics.PER_PROVIDER:
                with suppress(KeyError):
                    gauge.remove(str(key))
            return None
        tenancy = self._context.tenancy()
        try:
            spec = tenancy.provider_spec(key)
            models = {spec.model_for(stage) for stage in get_args(Stage)}
            endpoints = [tenancy.endpoint(key, spec, model) for model in sorted(models, key=str)]
        except InputError as error:
            self._forget_probe(key)
            verdicts = conditions.not_ready(Problem.of(error))
        else:
            verdicts = self._judge(key, body, endpoints)
        await self._write(key, body, verdicts)
        retry_at = self._probes[key].retry_at if key in self._probes else None
        return retry_at and retry_at - time.monotonic()

    def _judge(self, key: Key, body: Object, endpoints: Sequence[Endpoint]) -> list[Verdict]:
        asked = to_json([endpoints, annotation(body, "reconcile-at")]).decode()
        fingerprint = self._context.cipher.fingerprint(asked)
        last = self._probes.get(key)
        if not last or last.fingerprint != fingerprint:
            last = self._start_probe(key, endpoints, fingerprint, 0)
        elif last.retry_at and last.retry_at <= time.monotonic():
            last = self._start_probe(key, endpoints, fingerprint, last.failures + 1)
        if not last.task.done():
            trying = conditions.in_progress("Progressing", "Trying the endpoint, key and model.")
            return conditions.still_true(body) or trying
        if problem := last.task.result():
            pause = _RETRY_SECONDS[min(last.failures, len(_RETRY_SECONDS) - 1)]
            last.retry_at = last.retry_at or time.monotonic() + pause
            return conditions.not_ready(problem)
        models = ", ".join(endpoint.model for endpoint in endpoints)
        return [Verdict("Ready", "True", "Succeeded", f"The provider answers as {models}.")]

    def _start_probe(
        self, key: Key, endpoints: Sequence[Endpoint], fingerprint: str, failures: int
    ) -> _Probe:
        self._forget_probe(key)
        task = asyncio.create_task(self._probe(key, endpoints))
        task.add_done_callback(lambda _: self.queue.add(key))
        self._probes[key] = _Probe(fingerprint, task, failures)
        return self._probes[key]

    def _forget_probe(self, key: Key) -> None:
        if key in self._probes:
            self._probes.pop(key).task.cancel()

    async def _probe(self, key: Key, endpoints: Sequence[Endpoint]) -> Problem | None:
        try:
            for endpoint in endpoints:
                await probe(endpoint)
        except KubewikiError as error:
            return Problem.of(error)
        except Exception as error:
            report(error, wiki=str(key))
            return Problem("InternalError", "The probe failed. See the operator's log.")
        return None

    async def _write(self, key: Key, body: Object, verdicts: Sequence[Verdict]) -> None:
        name, shown = str(key), body["status"]
        metrics.provider_ready.labels(name).set(any(v[:2] == ("Ready", "True") for v in verdicts))
        spent = {field: shown.get(field) for field in ("month", "tokens", "usd")}
        if self._month:
            total = self._spending.get(name)
            tokens, nano_usd = (total.usage.total, total.nano_usd) if total else (0, None)
            usd = None if nano_usd is None else dollars(nano_usd)
            spent = {"month": self._month, "tokens": tokens, "usd": usd}
            metrics.month_tokens.labels(name).set(tokens)
            metrics.month_cost.labels(name).set(float(usd or 0))
            metrics.month_requests.labels(name).set(total.requests if total else 0)
        status = ProviderStatus(
            observed_generation=body["metadata"]["generation"],
            conditions=conditions.stamp(verdicts, body, datetime.now(UTC)),
            **spent,
        )
        await self._context.set_status(PROVIDERS, body, status)
