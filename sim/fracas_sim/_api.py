"""The library's public functions. They take what the client's methods take, and return the same messages."""

from collections.abc import Iterator
from typing import Unpack

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.replay_pb2 import Event
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import ExportTurnResponse, StreamEstimateResponse, ValidateResponse
from fracas_sim import _requests
from fracas_sim._requests import EstimateOptions, ReplayOptions, Source
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import encounter
from fracas_sim.scenario.problems import InvalidInput, Problems


def load_scenario(scenario: Source) -> Scenario:
    """Read and check a scenario, to change it in code. Raises `InvalidInput`."""
    return encounter.prepare(_requests.validate_request(scenario), Problems()).scenario


def validate(scenario: Source) -> ValidateResponse:
    """List a scenario's faults and warnings without playing it."""
    try:
        return encounter.validate(_requests.validate_request(scenario), Cancel())
    except InvalidInput as refused:
        return ValidateResponse(faults=refused.problems)


def estimate(scenario: Source, **options: Unpack[EstimateOptions]) -> Estimate:
    """Play many fights, and say how dangerous the encounter is. Raises `InvalidInput`."""
    from fracas_sim.run.threads import Workers
    from fracas_sim.studies.estimate import Estimation

    estimation, result = Estimation(_requests.estimate_request(scenario, options), Cancel()), Estimate()
    with Workers(options.get("threads")) as workers:
        estimation.run(workers, result)
    return result


def stream_estimate(scenario: Source, **options: Unpack[EstimateOptions]) -> Iterator[StreamEstimateResponse]:
    """As `estimate`, with a report about ten times a second. Dropping the iterator stops the work."""
    from fracas_sim.run.threads import Workers
    from fracas_sim.studies.estimate import Estimation

    cancel = Cancel()
    estimation = Estimation(_requests.estimate_request(scenario, options), cancel)
    with Workers(options.get("threads")) as workers:
        try:
            yield from estimation.stream(workers)
        finally:
            cancel.set()


def replay(scenario: Source, **options: Unpack[ReplayOptions]) -> Iterator[Event]:
    """One fight of a run, event by event. Raises `InvalidInput`."""
    from fracas_sim.studies import replay as study

    for page in study.replay(_requests.replay_request(scenario, options), Cancel()):
        yield from page.events


def export_turn(scenario: Source, turn: int, **options: Unpack[ReplayOptions]) -> ExportTurnResponse:
    """One fight at the start of one of its turns, as a scenario. Raises `InvalidInput`."""
    from fracas_sim.studies import export

    return export.export_turn(_requests.export_request(scenario, turn, options), Cancel())
