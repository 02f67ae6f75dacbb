"""The gRPC server behind `fracas serve`. Private."""
