"""The services over HTTP, as Connect and gRPC-Web. Only `origins` can be imported without the `http` extra."""
