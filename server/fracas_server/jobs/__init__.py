"""Durable jobs. `service` asks the `office`, whose `rota` plays each `live` job and whose `store` keeps it."""
