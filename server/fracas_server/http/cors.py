"""The CORS origins whose pages may call the server."""

import re

from fracas_sim.errors import invalid_input, quote

ANY_ORIGIN = "*"

_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?")
_DEFAULT_PORTS = {"http": "80", "https": "443"}


def parse_origin(text: str) -> str:
    """Normalises an origin to the form that a browser sends. Raises `InvalidInput`."""
    if text.strip() == ANY_ORIGIN:
        return ANY_ORIGIN
    if not (found := _ORIGIN.fullmatch(text.strip().lower())):
        raise invalid_input(
            f"{quote(text)} is not an origin: give a scheme, a host in ASCII and perhaps a port, with no path, "
            "such as https://table.example:30000"
        )
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" if port in (None, _DEFAULT_PORTS.get(scheme)) else f"{scheme}://{host}:{port}"
