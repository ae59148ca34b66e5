"""The server's socket. It is opened first, so that a busy port is found at once."""

import errno
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

import psutil

from knnlab.messages import InputError


def listen(host: str, port: int) -> socket.socket:
    if not host:  # to the system, that would mean every address
        raise InputError("--host is empty. Give an address, such as 127.0.0.1.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is busy. Stop the program that holds it, or choose another with "
                "--port. With --port 0, any free one is taken."
            ) from None
        raise InputError(
            f"Can't listen on {host}, port {port}: {getattr(error, 'strerror', error)}. "
            "Check --host and --port."
        ) from None


def is_private(listener: socket.socket) -> bool:
    """Whether only this machine can connect."""
    return ip_address(listener.getsockname()[0]).is_loopback


def host_of(listener: socket.socket) -> str:
    """The host, as a browser on this machine writes it."""
    host = ip_address(listener.getsockname()[0])
    return "localhost" if host.is_unspecified else _written(host)


def address_of(listener: socket.socket) -> str:
    return f"http://{host_of(listener)}:{listener.getsockname()[1]}"


def addresses_for_others(listener: socket.socket) -> list[str]:
    """What to write on the board, if the server listens on all of this machine's addresses."""
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_unspecified:
        return []
    cards = psutil.net_if_addrs().values()
    own = [
        ip_address(one.address) for card in cards for one in card if one.family == listener.family
    ]
    usable = [one for one in own if not (one.is_loopback or one.is_link_local)]
    return [f"http://{_written(one)}:{port}" for one in usable]


def _written(host: IPv4Address | IPv6Address) -> str:
    return f"[{host}]" if host.version == 6 else str(host)
