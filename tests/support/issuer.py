"""A real OpenID provider on loopback: `oidc-provider` from npm, which demands PKCE."""

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.support.programs import CACHE, unavailable

_PACKAGE = "oidc-provider@9.13.3"


@contextmanager
def issuer(clients, accounts):
    """Yields its URL. `accounts` maps a user to the claims that only userinfo gives."""
    given = json.dumps({"clients": clients, "accounts": accounts})
    command = ["node", Path(__file__).with_suffix(".mjs"), _installed(), given]
    options = {"env": {"PATH": os.environ["PATH"]}, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **options) as process:
        try:
            yield next(line.strip() for line in process.stdout if line.startswith("http://"))
        finally:
            process.kill()


def _installed():
    if not (shutil.which("npm") and shutil.which("node")):
        unavailable("there is no npm to fetch oidc-provider, or no node to run it")
    folder = CACHE / _PACKAGE
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
            fresh = Path(scratch, "package")
            command = ["npm", "install", "--ignore-scripts", "--no-audit", "--prefix", fresh]
            done = subprocess.run([*command, _PACKAGE], capture_output=True, text=True)
            if done.returncode:
                unavailable(f"npm could not fetch oidc-provider: {done.stderr[-300:]}")
            # Another test process may have been quicker.
            with suppress(OSError):
                fresh.rename(folder)
    return folder
