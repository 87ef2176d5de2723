"""Protects what the operator stores for the API. Runners share the database, but not the key."""

import base64
import hmac
import os

from cryptography.fernet import Fernet, InvalidToken

from kubewiki.errors import InputError

_VARIABLE = "KUBEWIKI_ENCRYPTION_KEY"
_SHORTEST = 16


class Cipher:
    def __init__(self, key: str) -> None:
        self._key = key.strip().encode()
        if len(self._key) < _SHORTEST:
            raise InputError(
                "InvalidEncryptionKey",
                f"Set {_VARIABLE} to at least {_SHORTEST} random characters, the same for the "
                "operator and the API.",
            )
        self._fernet = Fernet(base64.urlsafe_b64encode(self._mac(b"encryption")))

    @classmethod
    def from_environment(cls) -> "Cipher":
        return cls(os.environ.get(_VARIABLE, ""))

    def encrypt(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def decrypt(self, token: str) -> str | None:
        """None if another key made the token."""
        try:
            return self._fernet.decrypt(token).decode()
        except InvalidToken:
            return None

    def fingerprint(self, text: str) -> str:
        """Tells whether a text has changed. Unlike a hash, it lets nobody test guesses at it."""
        return self._mac(b"fingerprint:" + text.encode()).hex()

    def _mac(self, message: bytes) -> bytes:
        return hmac.digest(self._key, message, "sha256")
