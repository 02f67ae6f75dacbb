"""A TCP proxy on loopback that can go silent without closing its connections, as a lost network does."""

import contextlib
import selectors
import socket
import threading


class SilentProxy:
    def __init__(self, target):
        host, _, port = target.rpartition(":")
        self._target, self._listener = (host, int(port)), socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self._peers, self._muted = {}, set()
        self._closing, self._thread = threading.Event(), threading.Thread(target=self._forward, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_error):
        self._closing.set()
        self._thread.join()
        for end in self._listener, *self._peers:
            end.close()

    def go_silent(self):
        """Drop all that comes on the connections that are open. New ones work."""
        self._muted = set(self._peers)

    def _forward(self):
        with selectors.DefaultSelector() as selector:
            selector.register(self._listener, selectors.EVENT_READ)
            while not self._closing.is_set():
                for key, _ in selector.select(0.05):
                    if key.fileobj is self._listener:
                        near, far = self._listener.accept()[0], socket.create_connection(self._target)
                        self._peers = self._peers | {near: far, far: near}
                        for end in near, far:
                            selector.register(end, selectors.EVENT_READ)
                    elif not self._relay(key.fileobj):
                        selector.unregister(key.fileobj)

    def _relay(self, source):
        """False once the source has closed."""
        with contextlib.suppress(OSError):
            data = source.recv(1 << 16)
            if source not in self._muted:
                self._peers[source].sendall(data) if data else self._peers[source].shutdown(socket.SHUT_WR)
            return bool(data)
        return False
