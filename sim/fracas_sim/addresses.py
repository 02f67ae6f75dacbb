"""Network address helpers shared by the server, the clients and the command."""

import ipaddress

DEFAULT_ADDRESS = "127.0.0.1:50051"


def is_loopback(host: str) -> bool:
    """Decided from the text alone, with no DNS look-up. An IPv6 address may keep its brackets."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
