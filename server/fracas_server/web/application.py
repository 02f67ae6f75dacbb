"""The HTTP side of a server, put together."""

import ssl
from collections.abc import Callable, Collection, Mapping
from typing import Any

from connectrpc.server import ConnectASGIApplication
from google.protobuf import descriptor_pool

from fracas_server.web.bodies import IdleCodec, IdleGzip, Translator
from fracas_server.web.connections import Listener
from fracas_server.web.endpoints import Method, Screen
from fracas_server.web.gate import Gate
from fracas_sim import limits


class _Services(ConnectASGIApplication[None]):
    @property
    def path(self) -> str:
        return "/"


def listen(
    host: str,
    port: int,
    servicers: Mapping[str, object],
    screen: Callable[..., object],
    origins: Collection[str],
    tls: ssl.SSLContext | None,
    *,
    is_local: bool,
) -> Listener:
    """Serves each servicer as the service of that full name. Raises `OSError` if the address cannot be had."""
    translator, pool = Translator(), descriptor_pool.Default()
    methods = [
        Method(described, servicer, translator)
        for name, servicer in servicers.items()
        for described in pool.FindServiceByName(name).methods
    ]
    codecs: list[Any] = [IdleCodec("proto"), IdleCodec("json")]
    services = _Services(
        service=None,
        endpoints=lambda _service: {method.path: method.endpoint() for method in methods},
        interceptors=[Screen(screen)],
        read_max_bytes=limits.REQUEST_BYTES,
        compressions=[IdleGzip()],
        codecs=codecs,
    )
    paths = {method.path: method.streams for method in methods}
    return Listener(Gate(services, paths, origins, is_local=is_local), host, port, tls)
