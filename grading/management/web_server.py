"""The WSGI server behind `serve`."""

import socket
from typing import Any

from django.conf import settings
from waitress import create_server
from waitress.channel import HTTPChannel

from grading.files import limits


class _Channel(HTTPChannel):
    def writable(self) -> bool:
        """Waitress goes on to poll an idle connection that it has just closed. A new one can be given the same file
        number in that round, and would be closed in its place."""
        return self.socket is not None and super().writable()


def create(listener: socket.socket) -> Any:
    from grading.wsgi import application

    proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    server = create_server(
        application,
        sockets=[listener],
        threads=8,
        # A browser keeps its connection open, so this is how many students can be on the site at once.
        connection_limit=_connection_limit(),
        channel_timeout=30,
        cleanup_interval=5,
        asyncore_use_poll=True,
        max_request_body_size=2 * limits.MAX_ARCHIVE_BYTES + limits.MEGABYTE,  # A corpus comes as two files.
        **(proxy if settings.TRUSTED_PROXY else {}),
    )
    server.channel_class = _Channel
    return server


def _connection_limit() -> int:
    """Half of the files that this process may open, having asked for more than a shell gives."""
    try:
        import resource
    except ImportError:  # Windows, whose select() takes 512 sockets.
        return 500
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = max(allowed, 10_000 if most == resource.RLIM_INFINITY else min(10_000, most))
    resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, most))
    return min(allowed, 10_000) // 2
