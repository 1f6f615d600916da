"""What the environment says about this installation."""

from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from halver.errors import UserError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="HALVER_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=lambda: user_data_path("halver", appauthor=False))
    database_url: str | None = None
    public_url: str | None = None
    embeddings: str | None = None

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()

    @field_validator("public_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("it must look like https://example.org/halver")
        return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"

    def folder(self, *names: str) -> Path:
        """A folder inside the data folder, which only its owner can enter.

        A data folder that was there before keeps its mode, since it may hold other things too.
        """
        path = self.data_dir
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in names:
            path /= name
            path.mkdir(mode=0o700, exist_ok=True)
            _keep_others_out(path)
        return path


def private_sqlite_file(path: Path) -> Path:
    """Make the file, or an existing one and its logs, readable by their owner alone.

    SQLite gives new logs the file's mode.
    """
    with suppress(FileExistsError):  # never opened, since closing it would drop SQLite's locks
        path.resolve().touch(mode=0o600, exist_ok=False)
    for ending in ("", "-wal", "-shm", "-journal"):
        with suppress(FileNotFoundError):
            _keep_others_out(Path(f"{path.resolve()}{ending}"))
    return path


def _keep_others_out(path: Path) -> None:
    if (mode := path.stat().st_mode) & 0o077:
        with suppress(PermissionError):  # another user's, or on a disk without modes
            path.chmod(mode & 0o700)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise UserError(f"HALVER_{str(first['loc'][0]).upper()} is not valid: {cause}.") from None
