"""The address that people open, remembered so that commands can print links that work."""

from contextlib import suppress

from halver.settings import Settings

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8000


def serving(settings: Settings, host: str, port: int) -> str:
    shown = {"0.0.0.0": DEFAULT_HOST, "": DEFAULT_HOST, "::": "::1"}.get(host, host)
    url = settings.public_url or f"http://{f'[{shown}]' if ':' in shown else shown}:{port}"
    with suppress(OSError):  # a full disk must not stop the server
        (settings.folder() / "address").write_text(url, encoding="utf-8")
    return url


def last_served(settings: Settings) -> str:
    path = settings.folder() / "address"
    remembered = path.read_text(encoding="utf-8") if path.exists() else None
    return settings.public_url or remembered or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
