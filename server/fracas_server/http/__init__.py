"""Serves the routes over HTTP, as Connect and gRPC-Web. `listener` needs the `http` extra."""
