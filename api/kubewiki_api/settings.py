"""The API's settings, from KUBEWIKI_* variables. Lists are JSON."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from kubewiki.errors import InputError

Url = Annotated[
    str,
    Field(pattern=r"^((?i:https?)://[^\s/?#@]+[^\s?#]*)?$"),
    AfterValidator(lambda url: url.rstrip("/")),
]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="KUBEWIKI_", env_ignore_empty=True, frozen=True, str_strip_whitespace=True
    )

    cluster: bool = False
    """Kubernetes decides who may do what, and builds the wikis."""
    public_url: Url = ""
    """Where people reach this server. By default, wherever each request was sent."""
    token: SecretStr | None = None
    """Outside a cluster: the bearer token that every caller must send."""

    @classmethod
    def from_environment(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            fault = error.errors()[0]
            name = "_".join(["KUBEWIKI", *map(str, fault["loc"][:1])]).upper()
            raise InputError("InvalidSetting", f"{name} is not valid: {fault['msg']}.") from None
        except SettingsError as error:
            raise InputError("InvalidSetting", f"{error}. Write the list as JSON.") from None
