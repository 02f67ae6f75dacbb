"""Carries the routes over HTTP, as Connect and gRPC-Web. `port` and `connections` need the `http` extra."""
