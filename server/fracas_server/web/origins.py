"""The sites whose pages may call the server."""

import re

from fracas_sim.scenario.problems import quote, refusal

ANY = "*"

_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://([a-z0-9_.-]+|\[[0-9a-f:.]+\])(?::([0-9]{1,5}))?/?")
_USUAL_PORTS = {"http": "80", "https": "443"}


def read_origin(text: str) -> str:
    """An origin, spelt as a browser sends it. Raises `InvalidInput`."""
    if text.strip() == ANY:
        return ANY
    if not (found := _ORIGIN.fullmatch(text.strip().lower())):
        raise refusal(
            f"{quote(text)} is not an origin: give a scheme, a host in ASCII and perhaps a port, with no path, "
            "such as https://table.example:30000"
        )
    scheme, host, port = found.groups()
    return f"{scheme}://{host}" if port in (None, _USUAL_PORTS.get(scheme)) else f"{scheme}://{host}:{port}"
