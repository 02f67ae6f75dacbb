"""One module for each RPC service. The same handlers serve both gRPC and HTTP."""
