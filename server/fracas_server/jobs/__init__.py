"""Durable jobs: `manager` takes requests, `scheduler` picks jobs for `worker` to run, and `store` saves them."""
