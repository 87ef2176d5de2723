"""Logging: plain lines, or one JSON object a line when KUBEWIKI_LOG_FORMAT is `json`."""

import json
import logging
import os
from datetime import UTC, datetime

_FIELDS = ("wiki", "branch", "run")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **{name: getattr(record, name) for name in _FIELDS if hasattr(record, name)},
        }
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line, ensure_ascii=False, default=str)


def configure(level: int = logging.INFO) -> None:
    """Log to stderr. Libraries stay at warnings, since some log URLs and bodies below that."""
    handler = logging.StreamHandler()
    as_json = os.environ.get("KUBEWIKI_LOG_FORMAT", "").lower() == "json"
    plain = logging.Formatter("%(asctime)s %(levelname)s %(message)s")
    handler.setFormatter(JsonFormatter() if as_json else plain)
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for part in ("kubewiki", "kubewiki_api", "kubewiki_operator", "kubewiki_runner"):
        logging.getLogger(part).setLevel(level)
