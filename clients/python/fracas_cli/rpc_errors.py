"""Why a call to a server failed, and what to do about it."""

import re
from typing import Any, cast

import grpc

from fracas_client._errors import retry_delay

# gRPC gives every failure to connect one code, so only its message tells them apart.
_UNTRUSTED = re.compile(r"CERTIFICATE_VERIFY_FAILED(?:: ([^:]+))?")
_WRONG_HOSTNAME = re.compile(r"Hostname Verification|not in peer certificate")
_CONNECTION_CLOSED = re.compile(
    r"failed to connect.*(Socket closed|reset by peer|Broken pipe|SETTINGS frame)", re.DOTALL
)


def explain_rpc_error(error: grpc.RpcError, server: str, has_token: bool) -> str:
    """The text that follows "the server at ADDRESS"."""
    code, details = error.code(), error.details() or ""
    was_answered = any(key == "x-request-id" for key, _ in cast(Any, error).trailing_metadata() or ())
    if code == grpc.StatusCode.UNAVAILABLE and not was_answered:  # If it answered, its cluster is what is down.
        return _explain_unreachable(details, server)
    if code == grpc.StatusCode.UNAUTHENTICATED:
        return "does not accept the token in FRACAS_TOKEN" if has_token else "needs a token; put yours in FRACAS_TOKEN"
    if (seconds := retry_delay(error)) is not None:
        return f"is busy, and asks for another try in {seconds:.3g} s: {details}"
    return f"answered {code.name}: {details}"


def _explain_unreachable(details: str, server: str) -> str:
    scheme, _, address = server.rpartition("://")
    if untrusted := _UNTRUSTED.search(details):
        cause = untrusted[1] or "it cannot be verified"
        advice = "" if "expired" in cause or "not yet" in cause else "; name its authority's PEM file in FRACAS_CA"
        return f"has a certificate that is not trusted ({cause}){advice}"
    if _WRONG_HOSTNAME.search(details):
        return f"has a certificate for another name than {address.rpartition(':')[0]}"
    if "WRONG_VERSION_NUMBER" in details:
        return "does not use TLS; leave out tls://, or start it with --tls-cert and --tls-key"
    if scheme != "tls" and _CONNECTION_CLOSED.search(details):
        return f"closed the connection without an answer; if it uses TLS, write tls://{address}"
    return "cannot be reached, or has stopped; start one with: fracas serve"
