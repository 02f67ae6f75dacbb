"""The parties that a tournament generates."""

from fracas.v1.record_pb2 import GeneratedParty
from fracas.v1.rules_pb2 import RULESET_WASTELAND
from fracas.v1.simulator_pb2 import GeneratePartiesRequest, GeneratePartiesResponse
from fracas.v1.tournament_pb2 import GeneratedParties
from fracas_sim import limits, rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.formats.writer import write_scenario
from fracas_sim.scenario.random_parties import generated_match
from fracas_sim.tournaments.limits import MAX_PRINTED_MEMBERS


def read_parties(given: GeneratedParties, problems: Problems) -> list[GeneratedParty]:
    parties = GeneratedParties(count=20, size=4, seed=1)
    parties.MergeFrom(given)
    games = dict.fromkeys(ruleset or RULESET_WASTELAND for ruleset in parties.rules or [RULESET_WASTELAND])
    if unknown := games.keys() - rulesets.PRESETS.keys():
        raise invalid_input(f"this version does not know the value {min(unknown)}", "parties.rules")
    if not 1 <= parties.count <= limits.TOURNAMENT_SCENARIOS:
        raise invalid_input(f"this must be from 1 to the limit of {limits.TOURNAMENT_SCENARIOS}", "parties.count")
    if parties.seed + parties.count > 2**64:
        raise invalid_input("the last party's number must be under 2^64", "parties.seed")
    if not 1 <= parties.size <= limits.PARTY_SIZE:
        problems.add_error("parties.size", f"this must be from 1 to the limit of {limits.PARTY_SIZE}")
    return [
        GeneratedParty(rules=ruleset, seed=parties.seed + n, size=parties.size, attacker=parties.attacker)
        for ruleset in games
        for n in range(parties.count)
    ]


def generate_parties(request: GeneratePartiesRequest, cancel: Cancel) -> GeneratePartiesResponse:
    """Raises `InvalidInput`."""
    problems, response = Problems(cancel), GeneratePartiesResponse()
    parties = read_parties(request.parties, problems)
    problems.raise_errors()
    if (members := sum(party.size for party in parties)) > MAX_PRINTED_MEMBERS:
        cause = f"these parties have {members:,} members, over the limit of {MAX_PRINTED_MEMBERS:,} in a call"
        raise invalid_input(cause, "parties.count")
    for party in parties:
        cancel.check()
        response.scenarios.append(generated_match(party))
        response.scenario_texts.append(write_scenario(response.scenarios[-1], cancel))
    return response
