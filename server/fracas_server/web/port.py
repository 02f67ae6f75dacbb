"""The HTTP port, put together."""

from collections.abc import Iterable

from fracas_server.door import Door
from fracas_server.routes import Route
from fracas_server.settings import Address, CannotServe, Settings
from fracas_server.standard import Health
from fracas_server.web.gate import Gate

try:
    from fracas_server.web.connections import Listener
except ModuleNotFoundError as missing:
    advice = "install Fracas with its `http` extra, as in pip install '.[http]'"
    raise CannotServe(f"--http needs {missing.name}: {advice}") from None


def open_port(address: Address, routes: Iterable[Route], door: Door, health: Health, settings: Settings) -> Listener:
    # Under TLS, another site's name would not match the certificate.
    is_local = address.is_loopback and not settings.tokens and not settings.tls
    gate = Gate(routes, door, health, settings.origins, is_local=is_local)
    return Listener(gate.take, address, settings.tls.context() if settings.tls else None)
