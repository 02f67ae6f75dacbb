"""The load generator behind `fracas loadtest`, and the statistics that it collects."""
