"""Runs tasks on a Dask cluster. Its modules import Dask, so import them only when a cluster is asked for."""
