"""What the installer fills in: it writes its own version of this module into both functions."""

from pydantic import BaseModel

SERVER_URL: str = ""
SECRET: str = ""
# Identifies the code and the values above, so that the server can tell when the functions need an update.
FINGERPRINT: str = ""
PIPE_ID: str = ""
HOST_FUNCTION_ID: str = ""
SECRET_HEADER: str = ""
MISSING_HEADER: str = ""
FORWARDED_EVENTS: list[str] = []
HISTORY_CHARACTERS: int = 0
FALLBACK_MODELS: list[dict[str, str]] = []
WAITING_FOR_SERVER: str = ""
SERVER_UNREACHABLE: str = ""


class ClawValves(BaseModel):
    pass
