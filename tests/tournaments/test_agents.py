"""Agents: what they see, what their answers do, and the stream that carries them."""

import asyncio
import contextlib
import json
import queue
import random
import runpy
import subprocess
import sys

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

import fracas_sim
from benchmarks.scenarios import RULESETS, everything
from fracas.v1.agent_pb2 import Action, Answer, Answers, MatchRequest, PlayRequest, PlayStart
from fracas.v1.agent_pb2_grpc import AgentServiceStub
from fracas.v1.tactics_pb2 import Tactics
from fracas.v1.tournament_pb2 import GeneratedParties, Outcomes, SequentialResult, SequentialTest
from fracas_client import AsyncClient
from fracas_sim import InvalidInput, play_match, play_tournament
from fracas_sim.tournaments import limits
from fracas_sim.tournaments.agents.fragments import FragmentCache
from support.helpers import AMBUSH, DUMMY, EVERYTHING, ROOT, armed, fight

EXAMPLE = ROOT / "examples/agents/focus.py"
focus = runpy.run_path(str(EXAMPLE))["focus"]
DUELLIST = {**armed("1d8", ap=4), "health": 4}


def passive(seen, _briefing):
    return seen.actions[0]


def watch(agent, scenario, **options):
    """Every briefing and observation, in order."""
    observed = []
    play_match(lambda seen, briefing: observed.append((seen, briefing)) or agent(seen, briefing), scenario, **options)
    return observed


@contextlib.contextmanager
def stream(server, *first):
    """A raw gRPC call: its responses, and a function that sends a request."""
    outbox = queue.SimpleQueue()
    for request in first:
        outbox.put(request)
    with grpc.insecure_channel(server.address, [("grpc.http2.bdp_probe", 0)]) as channel:
        try:
            yield AgentServiceStub(channel).Play(iter(outbox.get, None), timeout=60), outbox.put
        finally:
            outbox.put(None)


def start(scenario=None, fights=3, **options):
    match = MatchRequest(scenario_text=scenario or fight(DUELLIST), fights=fights)
    return PlayRequest(start=PlayStart(match=match, **options))


def failure(call):
    with pytest.raises(grpc.RpcError) as caught:
        list(call)
    return f"{caught.value.code().name}: {caught.value.details()}"


@pytest.mark.parametrize("side", [0, 1])
def test_an_agent_that_plays_as_simple_does_wins_the_very_same_fights(side):
    scenario = fight(DUELLIST, DUELLIST, round_limit=None, distance={"min": 1, "max": 20})
    orders = Tactics(push_luck=Tactics.PUSH_LUCK_NEVER)
    match = play_match(focus, scenario, side=["crew", "FOES"][side], fights=400, seed=9, orders=orders)
    assert match.win == fracas_sim.estimate(scenario, fights=400, seed=9).sides[side].win
    assert 0.1 < match.win.value < 0.9


def test_an_observation_and_its_menu_match_a_fight_worked_out_on_paper():
    gunner = {**armed("7", ap=4, range=6, durability=2), "bullets": 3}
    target = {**DUMMY, "health": 5, "threshold": 5, "armour": {"reduction": 1, "durability": 4}}
    observed = watch(focus, fight(gunner, target, distance=8), fights=1)
    (first, briefing), (second, _), (third, _), (last, _) = observed
    assert [(c.label, c.side, c.member) for c in briefing.combatants] == [("Hero", 0, 0), ("Dummy", 1, 0)]
    assert [(seen.points, seen.distances[1]) for seen, _ in observed] == [(10, 8), (8, 6), (4, 6), (0, 6)]
    approach, attack = focus(first, briefing), focus(second, briefing)
    assert (approach.kind, approach.metres, approach.cost, approach.toward.x) == (Action.KIND_APPROACH, 2, 2, 8)
    assert attack == Action(id=attack.id, kind=Action.KIND_ATTACK, cost=4, target=1, weapon=0, odds=attack.odds)
    hero, dummy = third.combatants
    assert (hero.at.x, hero.bullets, hero.weapons[0].durability, hero.HasField("armour")) == (2, 2, 2, False)
    assert (dummy.health, dummy.full_health, dummy.carried, dummy.armour) == (4, 5, 1, 4)
    assert [action.kind for action in last.actions] == [Action.KIND_END_TURN, Action.KIND_SURRENDER]


def test_observations_do_not_depend_on_the_seed_the_luck_pool_or_the_enemys_orders():
    def observed(seed=1, tokens=3, luck="heal", missions=None):
        foe_tactics = {"style": "simple", "luck": luck}
        scenario = json.loads(fight(armed("1d6"), {"speed": 0}, foe_tactics=foe_tactics, rules="punkapocalyptic"))
        scenario |= {"distance": 30, "round_limit": 3}
        for side in scenario["sides"]:
            side |= {"missions": missions} if missions else {"luck_tokens": tokens}
        seen = watch(passive, json.dumps(scenario), fights=8, seed=seed)
        assert len(seen) == 24
        return [part.SerializeToString() for pair in seen for part in pair]

    assert observed() == observed(seed=2**52 + 1) == observed(tokens=0) == observed(luck="never")
    assert observed(missions=2) == observed(missions=2, seed=77)


def test_the_default_seed_is_secret_and_the_result_gives_it():
    one, other = (play_match(focus, AMBUSH, fights=5) for _ in range(2))
    assert one.seed != other.seed
    assert one == play_match(focus, AMBUSH, fights=5, seed=one.seed)
    assert 1 < play_tournament(["simple", passive], scenarios=fight(DUMMY), pairs=1).seed < 2**53


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_action_on_the_menu_is_accepted(ruleset):
    dice, kinds = random.Random(1), set()

    def anything(seen, _briefing):
        offered = {action.kind for action in seen.actions} - {Action.KIND_SURRENDER}
        kinds.add(kind := dice.choice(sorted(offered)))
        return dice.choice([action.id for action in seen.actions if action.kind == kind])

    match = play_match(anything, everything(ruleset), fights=8, seed=1)
    assert match.outcomes.forfeits == 0
    assert kinds > {Action.KIND_MOVE, Action.KIND_APPROACH, Action.KIND_ATTACK, Action.KIND_USE_ABILITY}


def test_the_fragment_cache_changes_no_observation(monkeypatch):
    def observed():
        seen = []

        def varied(observation, _briefing):
            seen.append(observation.SerializeToString())
            actions = [action for action in observation.actions if action.kind < Action.KIND_FLEE]
            return actions[-1 - len(seen) % 3 % len(actions)]

        play_match(varied, EVERYTHING, fights=10, seed=1)
        play_tournament([varied, "tactical"], parties=GeneratedParties(rules=[1, 5], count=1), pairs=2, seed=1)
        return seen

    cached = observed()
    monkeypatch.setattr(FragmentCache, "get", lambda _cache, _key: None)
    assert cached == observed()


def test_standing_orders_last_until_they_are_replaced():
    wearer = {"health": 100, "threshold": 100, "armour": {"durability": 20}}
    always = Tactics(sacrifice_armour=Tactics.SACRIFICE_ARMOUR_ALWAYS)
    never = Tactics(sacrifice_armour=Tactics.SACRIFICE_ARMOUR_NEVER)

    def armour(first, changes):
        scenario = fight(wearer, armed("3"), round_limit=5, house_rules={"bonus_ap_cap": 0})
        observed = watch(
            lambda seen, _: Answer(action=0, orders=changes.get(seen.round)), scenario, fights=1, orders=first
        )
        return [seen.combatants[0].armour for seen, _ in observed]

    assert armour(None, {2: always, 4: never}) == [20, 20, 17, 14, 14]
    assert armour(always, {2: never, 3: Tactics(sacrifice_armour=0)}) == [20, 17, 17, 14, 11]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (None, "no answer was given"),
        (Answer(), "the answer had no action"),
        (-2, "-2 is not the id"),
        (1, "1 is not the id"),
        (10**6, "1000000 is not the id"),
        (10**30, "is not the id"),
        (Answer(action=0, orders=Tactics(luck=Tactics.LUCK_MAXIMISE)), "orders.luck: dice that explode"),
        (Answer(action=0, orders=Tactics(style=Tactics.STYLE_LOOKAHEAD)), "orders.style: an agent chooses"),
        (Answer(action=0, orders=Tactics(armour_per_health=-1)), "orders.armour_per_health: this must be at least 0"),
        (Answer(action=0, orders=Tactics(stunt=99)), "orders.stunt: this version does not know"),
    ],
)
def test_an_illegal_answer_forfeits_only_its_own_fight(client, answer, cause):
    scenario = fight(DUELLIST, house_rules={"luck_pool": True})
    match = client.play_match(lambda seen, _: answer if seen.fight == 2 else 0, scenario, fights=3)
    assert match.outcomes == Outcomes(draws=2, forfeits=1)
    assert cause in match.warnings[-1].message


def test_forfeits_are_counted_separately_for_both_players():
    def quitter(seen, _briefing):
        return 0 if seen.side else None

    result = play_tournament({"waits": passive, "quits": quitter}, scenarios=fight(DUELLIST, DUELLIST), pairs=4)
    assert [player.outcomes for player in result.players] == [
        Outcomes(draws=4, wins_by_forfeit=4),
        Outcomes(draws=4, forfeits=4),
    ]
    assert (list(result.matchups[0].pairs_by_points), result.warnings[-1].field) == ([0, 0, 0, 4, 0], "players[1]")


def test_a_tournament_is_the_same_on_every_transport(server, client):
    players, options = ["simple", focus, "tactical"], {"parties": GeneratedParties(count=2), "pairs": 4, "seed": 4}

    async def ask():
        async with AsyncClient(server.address) as other:
            with pytest.raises(InvalidInput, match="fights_at_once"):
                await other.play_match(focus, AMBUSH, fights_at_once=1025)
            return await other.play_tournament(players, **options, fights_at_once=1024)

    result = play_tournament(players, **options, fights_at_once=1)
    assert result == client.play_tournament(players, **options, fights_at_once=9) == asyncio.run(ask())
    assert result.players[1].name == "focus"


def test_an_agent_ties_with_itself_and_the_example_is_found_stronger_than_simple(client):
    assert play_tournament([focus, focus], scenarios=AMBUSH, pairs=8).matchups[0].pairs_by_points[2] == 8
    result = client.play_tournament(
        ["simple", focus], parties=GeneratedParties(count=2), test=SequentialTest(elo1=100), seed=1
    )
    assert result.test.verdict == SequentialResult.VERDICT_STRONGER


@pytest.mark.heavy
def test_the_example_runs(server):
    run = subprocess.run([sys.executable, EXAMPLE, server.address], capture_output=True, text=True, check=True)
    assert [line.split()[0] for line in run.stdout.splitlines()] == ["simple", "tactical", "focus"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"side": "Crow"}, 'side: unknown side "Crow"'),
        ({"side": 2}, "side: there is no side 2"),
        ({"side": -1}, "side: there is no side -1"),
        ({"fights": 10**6 + 1}, "fights: .*1,000,000"),
        ({"answer_time": 301}, "answer_time: .*300 seconds"),
        ({"orders": Tactics(target=Tactics.TARGET_WEAKEST)}, "agent.orders.target"),
    ],
)
def test_a_bad_match_is_rejected(client, options, expected):
    with pytest.raises(InvalidInput, match=expected):
        client.play_match(passive, AMBUSH, **options)


def test_the_stream_batches_its_fights_and_reports_how_each_ended(server):
    with stream(server, start(fights=20, fights_at_once=8)) as (call, send):
        responses = []
        for response in call:
            responses.append(response)
            if response.observations:
                given = [Answer(fight=seen.fight, action=0) for seen in response.observations if seen.fight != 5]
                send(PlayRequest(answers=Answers(batch=response.batch, answers=given[::-1])))
    endings = {ending.fight: ending for response in responses for ending in response.endings}
    assert [(len(r.briefings), len(r.observations)) for r in responses[:3]] == [(1, 8), (0, 8), (0, 4)]
    assert (sorted(endings), endings[5].cause) == (list(range(1, 21)), "no answer was given")
    assert (responses[-1].match.outcomes, responses[-1].match.decisions) == (Outcomes(draws=19, forfeits=1), 20)


def test_large_observations_are_split_across_responses(server):
    crowd = {"count": 128, "weapons": [{"damage": "1", "range": 500}] * 8}
    with stream(server, start(fight(crowd, crowd), 1024, fights_at_once=1024)) as (call, _send):
        response = next(call)
    assert len(response.observations) > 1
    assert response.ByteSize() < 1.1 * limits.TARGET_RESPONSE_BYTES


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        ([PlayRequest(answers=Answers())], "the first message must hold a start"),
        ([PlayRequest(start=PlayStart())], "give a match or a tournament"),
        ([start(), start()], "every later one answers"),
        ([start(), PlayRequest(answers=Answers(batch=2))], "answers.batch: this must be 1"),
        ([start(), PlayRequest(answers=Answers(batch=1, answers=[Answer(fight=9)]))], "fight 9 is not one of"),
        ([start(), PlayRequest(answers=Answers(batch=1, answers=[Answer(fight=1)] * 2))], "fight 1 is answered twice"),
    ],
)
def test_a_message_out_of_order_ends_the_call(server, requests, expected):
    with stream(server, *requests) as (call, _send):
        status = failure(call)
    assert status.startswith("INVALID_ARGUMENT")
    assert expected in status


def test_closing_the_stream_early_ends_the_call(server):
    with stream(server, start(), None) as (call, _send):
        assert failure(call) == "CANCELLED: the caller closed its side of the stream without sending its answers"


def test_a_late_answer_ends_the_call(server):
    with stream(server, start(answer_time={"nanos": 50_000_000})) as (call, _send):
        assert failure(call).startswith("DEADLINE_EXCEEDED: batch 1 was not answered within 0.05 seconds")


@pytest.mark.heavy
def test_a_caller_that_stops_reading_times_out(server, client):
    crowd = {"count": 128, "weapons": [{"damage": "1", "range": 500}] * 8}
    with stream(server, start(fight(crowd, crowd), 1024, answer_time={"nanos": 1})) as (call, _send):
        client.play_match(passive, fight(crowd, crowd, round_limit=1), fights=1)  # Meanwhile its first write is stuck.
        assert failure(call).startswith("DEADLINE_EXCEEDED: batch 1 was not answered")


def test_streams_are_limited_and_idle_ones_block_no_other_call(server, client):
    with contextlib.ExitStack() as held:
        calls = [held.enter_context(stream(server, start())) for _ in range(limits.MAX_STREAMS)]
        assert all(next(call).observations for call, _send in calls)
        with stream(server, start()) as (another, _send):
            assert failure(another).startswith("RESOURCE_EXHAUSTED")
        assert client.estimate(AMBUSH, fights=10, timeout=60).fights == 10
        for call, send in calls:
            send(None)
            failure(call)
    assert client.play_match(passive, fight(DUELLIST), fights=1).outcomes.draws == 1


def test_an_agents_own_error_reaches_its_caller_and_frees_its_stream(client):
    for _ in range(limits.MAX_STREAMS + 8):
        with pytest.raises(ZeroDivisionError):
            client.play_match(lambda _seen, _briefing: 1 // 0, fight(DUELLIST), fights=1)
    with pytest.raises(TypeError, match="an agent returns an Action"):
        client.play_match(lambda _seen, _briefing: "attack", AMBUSH)


def test_health_and_reflection_know_the_service(server):
    name = "fracas.v1.AgentService"
    with grpc.insecure_channel(server.address) as channel:
        health = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(service=name))
        assert health.status == health_pb2.HealthCheckResponse.SERVING
        assert name in ProtoReflectionDescriptorDatabase(channel).get_services()


def test_a_side_may_be_given_by_its_number(client):
    scenario, options = fight(DUELLIST, DUELLIST, round_limit=9), {"fights": 20, "seed": 1}
    for number, name in enumerate(["Crew", "Foes"]):
        by_name = play_match(focus, scenario, side=name, **options)
        assert client.play_match(focus, scenario, side=number, **options) == by_name
    with pytest.raises(TypeError, match="name or number, not float"):
        play_match(focus, scenario, side=1.0)
