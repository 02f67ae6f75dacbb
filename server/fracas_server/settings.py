"""How a server is to run. The command fills this in from its flags and the environment."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from fracas_server.tokens import Tokens
from fracas_sim.hosts import is_loopback


class CannotServe(Exception):
    """The settings will not do, or an address or the job store cannot be had."""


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

    def is_taken(self) -> CannotServe:
        return CannotServe(f"cannot listen on {self}: the port is in use, or the address is not this machine's")


class Tls(NamedTuple):
    """Two PEM files."""

    cert: Path
    key: Path

    def context(self) -> ssl.SSLContext:
        """Raises `CannotServe` with the cause, which gRPC would not give."""

        def locked() -> str:
            raise CannotServe(f"the key {self.key} has a passphrase; give a copy without one")

        for file in self:
            if not file.is_file():
                raise CannotServe(f"there is no file {file}")
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            context.load_cert_chain(self.cert, self.key, locked)
        except ssl.SSLError as error:
            cause = "do not belong together" if "MISMATCH" in str(error) else "are not both in PEM format"
            raise CannotServe(f"the certificate {self.cert} and the key {self.key} {cause}") from None
        except OSError as error:
            raise CannotServe(f"{self.cert} or {self.key} cannot be read: {error.strerror}") from None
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
        """Those that other machines may reach."""
        return [address for address in (self.listen, self.http, self.metrics) if address and not address.is_loopback]

    def check(self) -> None:
        if self.exposed and not self.tokens and not self.allow_anonymous:
            raise CannotServe(
                f"anyone who can reach {self.exposed[0]} could use the server; give --tokens, or else --allow-anonymous"
            )
        if self.tokens and self.allow_anonymous:
            raise CannotServe("give either tokens or --allow-anonymous; with tokens, every caller needs one")
        if self.origins and not self.http:
            raise CannotServe("--origin needs --http, since that is what browsers call")
        if self.tls:
            self.tls.context()
