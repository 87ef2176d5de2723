"""A git Secret, with Flux's keys."""

import ssl
from collections.abc import Mapping
from dataclasses import dataclass

from kubewiki.errors import InputError

_APP_KEYS = ("githubAppID", "githubAppPrivateKey")
_INSTALLATION_KEYS = ("githubAppInstallationID", "githubAppInstallationOwner")


@dataclass(frozen=True, repr=False)
class GitHubApp:
    id: str
    private_key: str
    installation_id: str
    installation_owner: str
    base_url: str


@dataclass(frozen=True, repr=False)
class Credentials:
    username: str
    password: str
    """Over SSH, the identity's passphrase."""
    bearer_token: str
    identity: str
    known_hosts: str
    authority: str
    certificate: str
    certificate_key: str
    app: GitHubApp | None


def read_credentials(secret: Mapping[str, bytes], scheme: str) -> Credentials:
    """Values are often made from files, so a BOM, CRLF and a last newline do not count."""
    try:
        values = {
            key: data.decode("utf-8-sig").replace("\r\n", "\n").strip("\n")
            for key, data in secret.items()
        }
    except UnicodeDecodeError:
        raise invalid_secret("a value is not UTF-8 text; keys and certificates are PEM") from None
    given = {key for key, value in values.items() if value}

    def value(key: str) -> str:
        return values.get(key, "")

    if scheme == "ssh":
        if not {"identity", "known_hosts"} <= given:
            raise invalid_secret(
                "SSH needs `identity` (a private key) and `known_hosts` (what ssh-keyscan prints)"
            )
    elif secret and not given & {
        "password",
        "bearerToken",
        "ca.crt",
        "caFile",
        "tls.crt",
        *_APP_KEYS,
    }:
        raise invalid_secret(
            "an HTTP URL needs `username` and `password`, `bearerToken`, a GitHub App's keys or "
            "`ca.crt`; `identity` goes with an ssh:// URL"
        )
    if len(given & {"tls.crt", "tls.key"}) == 1:
        raise invalid_secret("`tls.crt` and `tls.key` go together")
    if not value("bearerToken").isprintable():
        raise invalid_secret("`bearerToken` must be one line")
    authority = value("ca.crt") or value("caFile")
    if authority:
        _check_authority(authority)

    app = None
    if any(key.startswith("githubApp") for key in given):
        if not given.issuperset(_APP_KEYS) or len(given.intersection(_INSTALLATION_KEYS)) != 1:
            raise invalid_secret(
                "a GitHub App needs `githubAppID`, `githubAppPrivateKey` and exactly one of "
                "`githubAppInstallationID` and `githubAppInstallationOwner`"
            )
        keys = (*_APP_KEYS, *_INSTALLATION_KEYS, "githubAppBaseURL")
        app = GitHubApp(*(value(key).strip() for key in keys))
    return Credentials(
        username=value("username"),
        password=value("password"),
        bearer_token=value("bearerToken"),
        identity=value("identity"),
        known_hosts=value("known_hosts"),
        authority=authority,
        certificate=value("tls.crt"),
        certificate_key=value("tls.key"),
        app=app,
    )


def invalid_secret(fault: str) -> InputError:
    return InputError(
        "InvalidSecret", f"The git credentials are not usable: {fault}. Fix the source's Secret."
    )


def _check_authority(pem: str) -> None:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (ssl.SSLError, TypeError, ValueError):
        raise invalid_secret("`ca.crt` must hold certificates in PEM, and only ASCII") from None
