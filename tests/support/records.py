"""Packs a scenario into the kernel's record, for tests that drive the kernel themselves."""

import fracas_sim
from fracas.v1.simulator_pb2 import ValidateRequest
from fracas_sim.errors import Problems
from fracas_sim.kernel.compiler.structs import bytes_of
from fracas_sim.scenario.pack.scenario import pack
from fracas_sim.scenario.prepare import prepare


def packed(scenario, fights=1):
    record = pack(prepare(ValidateRequest(scenario=fracas_sim.load_scenario(scenario)), Problems()))
    record.now.last_number, record.now.budget = fights, 10**9
    return record


def tally_of(record):
    return b"".join(map(bytes_of, (record.tally, record.member_tallies, record.line_tallies)))
