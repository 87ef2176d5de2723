"""Submitting, updating, regenerating and deleting wikis."""

import asyncio
import io
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Annotated, Any

from aiohttp import BodyPartReader, web
from aiohttp.http_exceptions import HttpProcessingError
from pydantic import Field, WithJsonSchema

from kubewiki.errors import InputError, NotFoundError, PermanentError
from kubewiki.reading.access import Verb, sign_in_first
from kubewiki.reading.addresses import ConflictError
from kubewiki.sources.identity import default_name, describe, parse_source
from kubewiki.sources.origin import ArchiveOrigin, FolderOrigin, GitOrigin, Origin
from kubewiki.sources.urls import git_url, sub_path
from kubewiki.specs.base import language_tag
from kubewiki.store import uploads
from kubewiki.store.directory import Listed
from kubewiki_api.builder import Builder, Submission
from kubewiki_api.dispatch import nul_refused, too_large, validated
from kubewiki_api.rest import repositories
from kubewiki_api.rest.common import REPO, TASK_STATUS, Done, TaskStatus, WikiParams, WithStatus
from kubewiki_api.routing import MAX_BODY, Call, Model, Routes

routes = Routes()

MAX_UPLOAD = 100_000_000
_MAX_FIELDS = 20
_ROOT = "/api/v1/repositories"
_NAME = re.compile(r"[a-z0-9]([a-z0-9._-]{0,98}[a-z0-9])?")


class Submit(Model):
    org_name: str | None = None
    """The namespace. By default the repository's owner, or `local`."""
    repo_name: str | None = None
    branch_name: Annotated[str, Field(max_length=255)] | None = None
    language_code: str | None = None
    is_public: bool = False


class SubmitGit(Submit):
    git_url: Annotated[str, Field(max_length=2048)]
    secret_name: Annotated[str, Field(max_length=253)] | None = None
    """In a cluster: a Secret in the namespace, with the git credentials."""
    auth_password: str | None = None
    """Refused."""


class SubmitLocal(Submit):
    local_path: Annotated[str, Field(min_length=1, max_length=1024)]
    """A folder of this machine or, in a cluster, `ROOT/path` under a root that the chart mounts."""


class SubmitArchive(Submit):
    repo_name: str
    archive: Annotated[Any, WithJsonSchema({"type": "string", "format": "binary"})]


class Submitted(WithStatus):
    id: str | None
    """Null until the operator has seen the resource."""
    org_name: str
    repo_name: str
    git_url: str
    is_public: bool


class Regenerate(WikiParams):
    pages: Annotated[list[str], Field(max_length=1000)] = []
    """Slugs. With none, the whole wiki is planned and written afresh."""


class BranchParams(Model):
    repository_id: str
    branch_id: str


class Started(Done):
    task_id: str | None
    """The branch's active run, if it has one yet."""
    status: TaskStatus
    message: str = "kubewiki is looking for commits."


@routes.post(f"{_ROOT}/submit")
async def submit(call: Call, body: SubmitGit) -> Submitted:
    """Make a wiki of a git repository, or add a branch to its wiki."""
    if body.auth_password:
        raise InputError(
            "InlinePassword",
            "kubewiki takes no password in a request. In a cluster, put it in a Secret and send "
            "secretName; on a laptop, give it to git's credential helper.",
        )
    if body.secret_name and not call.services.settings.cluster:
        raise InputError("NoCluster", "Secrets exist only in a cluster. Leave out secretName.")
    origin = GitOrigin(url=str(git_url(body.git_url)))
    return await _submit(call, await _submission(call, body, origin, body.secret_name))


@routes.post(f"{_ROOT}/submit-local")
async def submit_local(call: Call, body: SubmitLocal) -> Submitted:
    """Make a wiki of a folder."""
    if call.services.settings.cluster:
        root, _, path = sub_path(body.local_path).partition("/")
        origin: Origin = FolderOrigin(root=Path(root), path=path)
    else:
        origin = await asyncio.to_thread(parse_source, body.local_path, committed=False)
    if not isinstance(origin, FolderOrigin):
        raise InputError("InvalidSource", "localPath is not a folder of code. Give one.")
    return await _submit(call, await _submission(call, body, origin))


@routes.post(f"{_ROOT}/submit-archive", form=SubmitArchive, max_body=MAX_UPLOAD)
async def submit_archive(call: Call) -> Submitted:
    """Make a wiki of a ZIP file, or update the wiki of an earlier one."""
    if call.caller.kind == "anonymous":
        raise sign_in_first()
    # The namespace may come last in the form, so the ZIP waits on disk until rights are known.
    with TemporaryFile() as archive:
        form = validated(SubmitArchive, await _read_form(call.request, archive))
        submission = await _submission(call, form, ArchiveOrigin(location="sha256:"))
        if not zipfile.is_zipfile(archive):
            raise InputError("InvalidArchive", "The archive is not a ZIP. Make it with `zip -r`.")
        archive.seek(0)
        data, namespace = await asyncio.to_thread(archive.read), submission.namespace
    digest = await call.services.database.write(uploads.save, namespace, data)
    origin = ArchiveOrigin(location=digest, namespace=namespace)
    return await _submit(call, replace(submission, origin=origin))


@routes.post(f"{_ROOT}/regenerate")
async def regenerate(call: Call, body: Regenerate) -> Done:
    """Write some pages, or all, afresh. The old edition stays readable meanwhile."""
    listed = await call.reader.wiki(body.address)
    builder = await _builder(call, "update", listed)
    if any(run.active for run in (await call.reader.last_runs([listed])).values()):
        raise ConflictError(
            "RepositoryGenerationActive", f"{listed.wiki.address} has a run. Wait for it to end."
        )
    slugs = [(await call.reader.view(listed).page(slug)).entry.slug for slug in body.pages]
    await builder.regenerate(listed.wiki, slugs)
    return Done()


@routes.post(f"{_ROOT}/{{repositoryId}}/branches/{{branchId}}/incremental-update")
async def update(call: Call, params: BranchParams) -> Started:
    """Look for commits now."""
    listed = await call.reader.wiki_by_id(params.repository_id)
    branch = next((name for name, key in listed.branches.items() if key == params.branch_id), None)
    if branch is None:
        raise NotFoundError("BranchNotFound", "There is no such branch. Take an id from the list.")
    await (await _builder(call, "update", listed)).update(listed.wiki, branch)
    active = [run for run in await call.reader.runs(listed, branch, 1) if run.active]
    if not active:
        return Started(task_id=None, status="Pending")
    return Started(task_id=active[0].id, status=TASK_STATUS[active[0].state])


@routes.delete(REPO)
async def delete(call: Call, params: WikiParams) -> Done:
    """Delete a wiki. Its data stays for seven days."""
    listed = await call.reader.wiki(params.address)
    await (await _builder(call, "delete", listed)).delete(listed.wiki)
    call.services.library.changed()
    return Done()


async def _builder(call: Call, verb: Verb, listed: Listed) -> Builder:
    await call.reader.require(verb, listed.wiki.namespace, listed.wiki.name)
    return _present(call)


def _present(call: Call) -> Builder:
    if call.services.builder is None:
        raise PermanentError("ReadOnly", "This server only reads. Use `kubewiki generate`.")
    return call.services.builder


async def _submission(
    call: Call, body: Submit, origin: Origin, secret: str | None = None
) -> Submission:
    """For a caller who may make it."""
    owner, repo = default_name(origin)
    namespace, name = _name(body.org_name, owner), _name(body.repo_name, repo)
    await call.reader.require("create", namespace)
    branch = (body.branch_name or "").strip() if isinstance(origin, GitOrigin) else ""
    return Submission(
        namespace=namespace,
        name=name,
        origin=origin,
        branch=branch or None,
        language=language_tag(body.language_code) if body.language_code else None,
        visibility="Public" if body.is_public else "Private",
        secret=secret,
        may_update=await call.reader.may("update", namespace, name),
    )


async def _submit(call: Call, submission: Submission) -> Submitted:
    await _present(call).submit(submission)
    call.services.library.changed()
    address, origin = f"{submission.namespace}/{submission.name}", submission.origin
    found = [listed.wiki for listed in await call.reader.wikis() if listed.wiki.address == address]
    return Submitted(
        id=found[0].id if found else None,
        org_name=submission.namespace,
        repo_name=submission.name,
        git_url=repositories.git_url(describe(origin)),
        is_public=(found[0] if found else submission).visibility == "Public",
        status_name="Pending",
    )


def _name(given: str | None, default: str) -> str:
    name = (given or "").strip().lower() or default
    if not _NAME.fullmatch(name):
        raise InputError(
            "InvalidName",
            f"{name[:100]!r} cannot be part of an address. Use letters, digits and inner hyphens.",
        )
    return name


async def _read_form(request: web.Request, archive: IO[bytes]) -> dict[str, Any]:
    """Writes the field `archive` to that file, and reads the others as text."""
    fields: dict[str, Any] = {}
    parts = 0
    try:
        if request.content_type != "multipart/form-data":
            raise ValueError("its Content-Type is not multipart/form-data")
        async for part in await request.multipart():
            parts += 1
            if not isinstance(part, BodyPartReader) or parts > _MAX_FIELDS:
                raise ValueError(f"it is nested, or has more than {_MAX_FIELDS} fields")
            if part.name == "archive":
                fields["archive"] = archive
                await _copy(part, archive, MAX_UPLOAD)
            elif await _copy(part, text := io.BytesIO(), MAX_BODY):
                fields[part.name or ""] = text.getvalue().decode()
                if b"\0" in text.getvalue():
                    raise nul_refused()
    except (ValueError, AssertionError, HttpProcessingError, web.RequestPayloadError) as error:
        raise InputError(
            "InvalidRequest", f"The body is not a form ({error}). Send it as `curl -F` does."
        ) from None
    return fields


async def _copy(part: BodyPartReader, into: IO[bytes], limit: int) -> int:
    while chunk := await part.read_chunk(1 << 18):
        into.write(chunk)
        if into.tell() > limit:
            raise too_large(limit)
    return into.tell()
