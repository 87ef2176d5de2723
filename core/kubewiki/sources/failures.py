"""Turns what git printed into one message with the cause and the remedy."""

import re
from typing import NamedTuple

from kubewiki.errors import InputError, KubewikiError
from kubewiki.sources.masking import MASK, mask
from kubewiki.sources.transport import Transport


class _Failure(NamedTuple):
    printed: str
    kind: type[KubewikiError]
    reason: str
    cause: str
    remedy: str
    laptop_remedy: str = ""


# The first match decides. Curl's wording differs between its OpenSSL and GnuTLS builds.
_FAILURES = (
    _Failure(
        r"returned error: 30\d",
        InputError,
        "Redirected",
        "{url} redirects, and redirects are not followed.",
        "If the repository moved, use its new URL; if this leads to a sign-in page, give a Secret.",
    ),
    _Failure(
        r"host key verification failed",
        InputError,
        "UnknownHostKey",
        "The SSH host key of {host} is unknown or has changed.",
        "Check it, and put what ssh-keyscan prints in the Secret's `known_hosts`.",
        "Connect once with ssh to check and accept it.",
    ),
    _Failure(
        r"certificate required|certificate is required|alert (bad certificate|unknown ca)"
        r"|client cert|x\.509 key|private key file",
        InputError,
        "ClientCertificateRefused",
        "{host} needs a client certificate, and got none that it accepts.",
        "Put a valid pair in the Secret's `tls.crt` and `tls.key`.",
        "Set git's http.sslCert and http.sslKey.",
    ),
    _Failure(
        r"certificate (verif|problem|subject)|subject name|ca cert|trust anchors",
        InputError,
        "UntrustedCertificate",
        "The certificate of {host} is not trusted.",
        "Check the host's name, and put its CA in the Secret's `ca.crt` or the chart's CA bundle.",
        "Check the host's name, and name its CA's file in GIT_SSL_CAINFO.",
    ),
    _Failure(
        r"could not read (username|password)|authentication failed|returned error: 40[13]"
        r"|permission denied \(|permission denied, please",
        InputError,
        "CredentialsRefused",
        "{host} refused access to {url}.",
        "Check the URL, and that `secretRef` names a Secret whose credentials may read it.",
        "Check the URL and your git credentials: `git ls-remote` must work without asking.",
    ),
    _Failure(
        r"dubious ownership",
        InputError,
        "ForeignRepository",
        "{url} belongs to another user.",
        "If you trust it, add it to git's safe.directory.",
    ),
    _Failure(
        r"no user exists for uid",
        InputError,
        "UnknownUser",
        "ssh cannot run as a user who is not in /etc/passwd.",
        "Run as the image's own user, or use an https:// URL.",
    ),
    _Failure(
        r"ssh: (command )?not found|cannot run ssh",
        InputError,
        "SSHMissing",
        "ssh is not on PATH.",
        "Install OpenSSH's client, or use an https:// URL.",
    ),
    _Failure(
        r"not found|not be found|does not appear to be a git repo|is this a git repo"
        r"|returned error: 4(00|04|10)|unable to update url base",
        InputError,
        "RepositoryNotFound",
        "There is no git repository at {url}, or it is private.",
        "Give the URL that `git clone` takes, and credentials if it needs them.",
    ),
    _Failure(
        r"dumb http transport",
        InputError,
        "UnsupportedServer",
        "{host} serves the repository as plain files, which allows no shallow fetch.",
        "Serve it with git http-backend or over SSH.",
    ),
    _Failure(
        r"returned error: (5\d\d|429|408)",
        KubewikiError,
        "HostUnavailable",
        "{host} is failing or limiting requests ({detail}).",
        "Try again later.",
    ),
    # Over TLS 1.3, a refused client certificate often looks just like a lost connection.
    _Failure(
        r"(recv|send) failure|failed sending|empty reply|getpeername|gnutls|ssl_",
        KubewikiError,
        "ConnectionLost",
        "{host} closed the connection ({detail}).",
        "Check the network; if it needs a client certificate, set the Secret's `tls.crt` and "
        "`tls.key`.",
        "Check the network; if it needs a client certificate, set git's http.sslCert.",
    ),
    _Failure(
        r"could not resolve|connect to|connection (refused|reset|closed)|timed out|too slow"
        r"|unreachable",
        KubewikiError,
        "HostUnreachable",
        "{host} cannot be reached ({detail}).",
        "Check the URL, the network and any proxy.",
    ),
    _Failure(
        r"",
        KubewikiError,
        "GitFailed",
        "git could not read {url} ({detail}).",
        "Check that `git clone` works with this URL and these credentials.",
    ),
)


def explain(printed: str, transport: Transport) -> KubewikiError:
    for secret in transport.secrets:
        printed = printed.replace(secret, MASK)
    # git quotes the URL, whose words must not pick the failure.
    printed = re.sub(r"'[a-z]+://[^'\s]*'", "URL", printed[-10_000:])
    failure = next(f for f in _FAILURES if re.search(f.printed, printed, re.IGNORECASE))
    lines = [line for line in printed.splitlines() if line.startswith(("fatal:", "ssh:", "error:"))]
    detail = re.sub(r"^\w+: (unable to access URL: )?", "", lines[0]) if lines else "no message"
    detail = "".join(filter(str.isprintable, mask(detail)))[:200].rstrip(". ")
    url = transport.url
    cause = failure.cause.format(url=url, host=url.authority, detail=detail)
    remedy = failure.remedy if transport.managed else failure.laptop_remedy or failure.remedy
    return failure.kind(failure.reason, f"{cause} {remedy}")
