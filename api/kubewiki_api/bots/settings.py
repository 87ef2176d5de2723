"""What an administrator says of a bot."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from kubewiki_api.chat.settings import Sponsored


class Bot(Sponsored):
    platform: Literal["slack", "feishu", "qq", "wechat"]
    secret_folder: Path
    """Holds a file for each of the platform's credentials, as a mounted Secret does."""
    api_url: Annotated[str, Field(pattern=r"^(?i:https?)://[^\s?#@]+$")] | None = None
    """In place of the platform's usual one."""

    @model_validator(mode="before")
    @classmethod
    def _named_for_its_platform(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        platform = str(data.get("platform")).strip().lower()
        return {**data, "platform": platform, "id": str(data.get("id", platform)).lower()}
