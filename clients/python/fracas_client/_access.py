"""How a client reaches a server: in plain text or over TLS, with or without a token."""

import os
import re
import ssl
from pathlib import Path

import grpc

from fracas_sim.hosts import is_loopback
from fracas_sim.scenario.problems import quote, refusal

PING_SECONDS = 10.0  # Of silence during a call, before the server is pinged.
PING_TIMEOUT_SECONDS = 20.0

_CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", 1 << 30),  # A full batch or a large sweep passes the usual 4 MB.
    ("grpc.max_reconnect_backoff_ms", 1_000),  # So that a server that has restarted is soon found again.
    ("grpc.http2.max_pings_without_data", 0),  # No limit, since a watch sends nothing after its request.
)
_SCHEME = re.compile(r"(?:(tls|plaintext)://)?(.*)", re.IGNORECASE | re.DOTALL)
_TOKEN = re.compile(r"[\s\ufeff]*(?:bearer\s+)?([!-~]*)\s*", re.IGNORECASE)


class Access:
    """`metadata` goes with every call. It holds the token, so it belongs in no message."""

    def __init__(self, address: str, token: str | None, ca: str | os.PathLike[str] | None) -> None:
        parts = _SCHEME.fullmatch(address)
        assert parts is not None
        scheme, self._target = (parts[1] or "").lower(), parts[2]
        if scheme == "plaintext" and ca is not None:
            raise refusal("a plaintext:// address has no certificate to check", "ca")
        is_secure = scheme == "tls" or ca is not None
        self._credentials = grpc.ssl_channel_credentials(_roots(ca)) if is_secure else None
        self.metadata, self._options = _authorization(token), [*_CHANNEL_OPTIONS, *_keepalive()]
        if self.metadata and not is_secure and not scheme:
            if not _is_local(self._target):
                choices = f"write tls://{self._target}, or plaintext://{self._target} if you trust the network"
                raise refusal(f"it would cross the network unencrypted; {choices}", "token")
            self._options.append(("grpc.enable_http_proxy", 0))  # gRPC would send even loopback through http_proxy.

    def channel(self) -> grpc.Channel:
        if self._credentials is None:
            return grpc.insecure_channel(self._target, self._options)
        return grpc.secure_channel(self._target, self._credentials, self._options)

    def asyncio_channel(self) -> grpc.aio.Channel:
        if self._credentials is None:
            return grpc.aio.insecure_channel(self._target, self._options)
        return grpc.aio.secure_channel(self._target, self._credentials, self._options)


def _authorization(token: str | None) -> tuple[tuple[str, str], ...]:
    """Checked here, since gRPC's complaint about a header quotes it."""
    parts = _TOKEN.fullmatch(token or "")
    if parts is None or not parts[1].isascii():
        raise refusal("it must be one word of ASCII letters, digits and signs", "token")
    return (("authorization", f"Bearer {parts[1]}"),) if parts[1] else ()


def _keepalive() -> list[tuple[str, int]]:
    return [
        ("grpc.keepalive_time_ms", round(1000 * PING_SECONDS)),
        ("grpc.http2.ping_timeout_ms", round(1000 * PING_TIMEOUT_SECONDS)),
        ("grpc.keepalive_timeout_ms", round(1000 * PING_TIMEOUT_SECONDS)),
    ]


def _default_roots() -> bytes | None:
    """The files that `ssl` and gRPC would read. With none, gRPC uses the list that it ships with.

    gRPC for Python reads neither the system's store nor OpenSSL's variables, and ignores its own if given roots.
    """
    paths = ssl.get_default_verify_paths()
    files = [Path(file) for file in (os.environ.get("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"), paths.cafile) if file]
    for folder in filter(None, os.environ.get(paths.openssl_capath_env, paths.openssl_capath).split(os.pathsep)):
        files += Path(folder).glob("????????.[0-9]")  # OpenSSL trusts only those that are named by their hash.
    return b"\n".join(file.read_bytes() for file in files if os.access(file, os.R_OK) and file.is_file()) or None


def _roots(ca: str | os.PathLike[str] | None) -> bytes | None:
    if ca is None:
        return _default_roots()
    file = Path(ca).expanduser()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
        return file.read_bytes()
    except ssl.SSLError:
        raise refusal(f"{quote(str(ca))} holds no certificate in PEM form", "ca") from None
    except OSError as error:
        raise refusal(f"{quote(str(ca))} cannot be read: {error.strerror}", "ca") from None


def _is_local(target: str) -> bool:
    if target.startswith(("unix:", "unix-abstract:")):
        return True
    return is_loopback(re.sub(r":[0-9]+\Z", "", target.removeprefix("dns:///")))
