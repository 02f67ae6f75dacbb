"""What the server, the clients and the command agree on about addresses."""

import ipaddress

DEFAULT_ADDRESS = "127.0.0.1:50051"


def is_loopback(host: str) -> bool:
    """By its spelling alone, with no look-up. An IPv6 address may keep its brackets."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
