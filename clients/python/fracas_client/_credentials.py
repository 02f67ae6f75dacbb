"""A channel's address, options and credentials: plain text or TLS, with or without a token."""

import os
import re
import ssl
from pathlib import Path

import grpc

from fracas_sim.addresses import is_loopback
from fracas_sim.errors import invalid_input, quote

CHANNEL_OPTIONS = {
    "grpc.max_receive_message_length": 1 << 30,  # A full batch or a large sweep exceeds the default 4 MB.
    "grpc.max_reconnect_backoff_ms": 1_000,  # So that a server that has restarted is soon found again.
    "grpc.keepalive_time_ms": 10_000,  # Of silence during a call, before the server is pinged.
    "grpc.keepalive_timeout_ms": 20_000,
    "grpc.http2.ping_timeout_ms": 20_000,
    "grpc.http2.max_pings_without_data": 0,  # No limit, since a watch sends nothing after its request.
}
_SCHEME = re.compile(r"(?:(tls|plaintext)://)?(.*)", re.IGNORECASE | re.DOTALL)
_TOKEN = re.compile(r"[\s\ufeff]*(?:bearer\s+)?([!-~]*)\s*", re.IGNORECASE)


class ChannelConfig:
    """`metadata` is sent with every call. It holds the token, so never put it in an error or a log."""

    def __init__(self, address: str, token: str | None, ca: str | os.PathLike[str] | None) -> None:
        parts = _SCHEME.fullmatch(address)
        assert parts is not None
        scheme, self._target = (parts[1] or "").lower(), parts[2]
        if scheme == "plaintext" and ca is not None:
            raise invalid_input("a plaintext:// address has no certificate to check", "ca")
        is_secure = scheme == "tls" or ca is not None
        self._credentials = grpc.ssl_channel_credentials(_root_certificates(ca)) if is_secure else None
        self.metadata, self._options = _auth_metadata(token), list(CHANNEL_OPTIONS.items())
        if self.metadata and not is_secure and not scheme:
            if not _is_local(self._target):
                choices = f"write tls://{self._target}, or plaintext://{self._target} if you trust the network"
                raise invalid_input(f"it would cross the network unencrypted; {choices}", "token")
            self._options.append(("grpc.enable_http_proxy", 0))  # gRPC would send even loopback through http_proxy.

    def channel(self) -> grpc.Channel:
        if self._credentials is None:
            return grpc.insecure_channel(self._target, self._options)
        return grpc.secure_channel(self._target, self._credentials, self._options)

    def asyncio_channel(self) -> grpc.aio.Channel:
        if self._credentials is None:
            return grpc.aio.insecure_channel(self._target, self._options)
        return grpc.aio.secure_channel(self._target, self._credentials, self._options)


def _auth_metadata(token: str | None) -> tuple[tuple[str, str], ...]:
    """The token is validated here, since gRPC's own error for a bad header would quote it."""
    parts = _TOKEN.fullmatch(token or "")
    if parts is None or not parts[1].isascii():
        raise invalid_input("it must be one word of ASCII letters, digits and punctuation", "token")
    return (("authorization", f"Bearer {parts[1]}"),) if parts[1] else ()


def _default_root_certificates() -> bytes | None:
    """The files that `ssl` and gRPC would read. With none, gRPC uses the list that it ships with.

    gRPC for Python reads neither the system's store nor OpenSSL's variables, and ignores its own if given roots.
    """
    paths = ssl.get_default_verify_paths()
    files = [Path(file) for file in (os.environ.get("GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"), paths.cafile) if file]
    for folder in filter(None, os.environ.get(paths.openssl_capath_env, paths.openssl_capath).split(os.pathsep)):
        files += Path(folder).glob("????????.[0-9]")  # OpenSSL trusts only those that are named by their hash.
    return b"\n".join(file.read_bytes() for file in files if os.access(file, os.R_OK) and file.is_file()) or None


def _root_certificates(ca: str | os.PathLike[str] | None) -> bytes | None:
    if ca is None:
        return _default_root_certificates()
    file = Path(ca).expanduser()
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(file)
        return file.read_bytes()
    except ssl.SSLError:
        raise invalid_input(f"{quote(str(ca))} holds no certificate in PEM form", "ca") from None
    except OSError as error:
        raise invalid_input(f"{quote(str(ca))} cannot be read: {error.strerror}", "ca") from None


def _is_local(target: str) -> bool:
    if target.startswith(("unix:", "unix-abstract:")):
        return True
    return is_loopback(re.sub(r":[0-9]+\Z", "", target.removeprefix("dns:///")))
