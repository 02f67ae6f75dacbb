"""The server's settings, which the command fills in from its flags and the environment."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fracas_server.tokens import Tokens
from fracas_sim.addresses import is_loopback


class StartupError(Exception):
    """The settings are invalid, or an address or the job store is unavailable."""


class Address(NamedTuple):
    host: str  # An IPv6 one keeps its brackets.
    port: int

    @classmethod
    def of(cls, text: str) -> "Address":
        host, _, port = text.rpartition(":")
        return cls(host, int(port))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        return is_loopback(self.host)

    def listen_error(self) -> StartupError:
        return StartupError(f"cannot listen on {self}: the port is in use, or the address is not this machine's")


class Tls(NamedTuple):
    cert: Path  # Both are PEM files.
    key: Path

    def context(self) -> ssl.SSLContext:
        """Raises `StartupError` with the cause, which gRPC would not give."""

        def reject_passphrase() -> str:
            raise StartupError(f"the key {self.key} has a passphrase; give a copy without one")

        for file in self:
            if not file.is_file():
                raise StartupError(f"there is no file {file}")
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.cert, self.key, reject_passphrase)
        except ssl.SSLError as error:
            cause = "do not match" if "MISMATCH" in str(error) else "are not both in PEM format"
            raise StartupError(f"the certificate {self.cert} and the key {self.key} {cause}") from None
        except OSError as error:
            raise StartupError(f"{self.cert} or {self.key} cannot be read: {error.strerror}") from None
        return context


@dataclass(frozen=True)
class Settings:
    listen: Address
    http: Address | None
    origins: tuple[str, ...]
    metrics: Address | None
    tls: Tls | None
    tokens: Tokens | None
    allow_anonymous: bool
    threads: int | None
    store: Path | None
    max_calls: int
    max_jobs: int
    max_store_bytes: int
    max_call_seconds: float
    grace_seconds: float
    json_logs: bool

    @property
    def exposed(self) -> list[Address]:
        """The addresses that other machines may reach."""
        return [address for address in (self.listen, self.http, self.metrics) if address and not address.is_loopback]

    def check(self) -> None:
        if self.exposed and not self.tokens and not self.allow_anonymous:
            raise StartupError(
                f"anyone who can reach {self.exposed[0]} could use the server; give --tokens, or else --allow-anonymous"
            )
        if self.tokens and self.allow_anonymous:
            raise StartupError("give either tokens or --allow-anonymous; with tokens, every caller needs one")
        if self.origins and not self.http:
            raise StartupError("--origin needs --http, since that is what browsers call")
        if self.tls:
            self.tls.context()
