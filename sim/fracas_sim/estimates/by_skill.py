"""Difficulty by skill: the same fight with the party, and only the party, played in each style."""

from fracas.v1.estimate_pb2 import Estimate
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim.estimates import difficulty
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import defaults, roster


def with_party_as(encounter: Encounter, style: Tactics.Style.ValueType) -> Encounter:
    """Also removes the party's own orders, scripts and plans, since they are part of its skill."""
    scenario = Scenario()
    scenario.CopyFrom(encounter.scenario)
    scenario.sides[0].tactics.CopyFrom(Tactics(style=style))
    scenario.sides[0].ClearField("plan")
    for member in scenario.sides[0].members:
        member.ClearField("tactics")
        member.ClearField("plan")
    return encounter._replace(scenario=scenario, combatants=roster.build_roster(scenario))


def party_plays_as(encounter: Encounter, style: Tactics.Style.ValueType) -> bool:
    """Whether it does so as written, so that those fights need not be played twice."""
    party = encounter.scenario.sides[0]
    default = defaults.with_default_orders(Tactics(style=style))
    has_plans = any(part.HasField("plan") for part in (party, *party.members))
    has_orders = style == Tactics.STYLE_ADAPTIVE and any(  # Even a default order that is stated is not searched.
        field.name != "style"
        for given in (party.tactics, *(m.tactics for m in party.members))
        for field, _ in given.ListFields()
    )
    return not (has_plans or has_orders) and all(
        defaults.tactics_of(party, member) == default for member in party.members
    )


def add_skill_level(estimate: Estimate, style: Tactics.Style.ValueType, played: Estimate) -> None:
    estimate.by_skill.add(
        style=style,
        fights=played.fights,
        difficulty=difficulty.rate_skill_level(played),
        win=played.sides[0].win,
        draw=played.draw,
        lose_anyone=played.lose_anyone,
        anyone_dies=played.anyone_dies,
        wipe=played.wipe,
        effort=played.effort if played.HasField("effort") else None,
    )
