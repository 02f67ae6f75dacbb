"""Validates the middle of a turn: `progress.turn`, and the members' state that lasts for one turn."""

from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Member, Scenario, Turn
from fracas_sim import rulesets
from fracas_sim.errors import ParseError, Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.kernel.model.setup import FISTS
from fracas_sim.scenario.resolve import abilities, crafting, defaults, roster, stated_turn
from fracas_sim.scenario.resolve.conditions import source_of
from fracas_sim.scenario.resolve.initial_state import InitialState
from fracas_sim.scenario.resolve.roster import RosterEntry
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex
from fracas_sim.scenario.validate.warnings import warn_if_set

_PATH = "progress.turn"


def validate_turn_state(
    member: Member, scenario: Scenario, rules: HouseRules, initial: InitialState, path: str, problems: Problems
) -> None:
    state = member.state
    if state.carried and rules.harm == HouseRules.HARM_THRESHOLD:
        is_whole = member.armour.durability > 0 or not member.armour.HasField("durability")
        armour = member.armour.threshold * (is_whole and not crafting.stopped_by_sunlight(member.armour, scenario))
        threshold = max(1, defaults.threshold(member, rules) + armour + initial.threshold)
        lost, left_over = divmod(state.carried, threshold)
        if lost:
            cause = f"carried is what is left over, so it must be under the threshold of {threshold:,}"
            advice = f"for {state.carried:,} damage in this turn, add {lost:,} to health_lost and write carried"
            problems.add_error(f"{path}.state.carried", f"{cause}; {advice}: {left_over}")
    if state.abilities_used:
        slot = initial.mutation
        mutation = None if slot is None else abilities.name(scenario.chaos.mutations[slot], slot)
        names = stated_turn.ability_names(member, mutation)
        for number, word in enumerate(state.abilities_used):
            problems.attempt(f"{path}.state.abilities_used[{number}]", names.find, word)


def validate_turn(
    scenario: Scenario, rules: HouseRules, combatants: list[RosterEntry], states: list[InitialState], problems: Problems
) -> None:
    progress, turn = scenario.progress, scenario.progress.turn
    if not progress.HasField("turn") or problems.is_invalid("progress.next"):
        return
    if not progress.HasField("next"):
        problems.add_error(_PATH, "say whose turn this is: give progress a next")
        return
    index = roster.combatant_index(combatants)
    who = index.find(progress.next)
    entry, initial = combatants[who], states[who]
    _validate_kind_of_turn(turn, entry, rules, problems)
    names = stated_turn.weapon_names(entry.member)
    for number, word in enumerate(turn.paid_for):
        problems.attempt(f"{_PATH}.paid_for[{number}]", names.find, word)
    if turn.HasField("weapon"):
        problems.attempt(f"{_PATH}.weapon", names.find, turn.weapon)
    target = problems.attempt(f"{_PATH}.target", index.find, turn.target) if turn.HasField("target") else None
    if target is not None and combatants[target].side == entry.side:
        problems.add_error(f"{_PATH}.target", f"{quote(turn.target)} is not an enemy of {quote(entry.label)}")
    conditions = {source_of(condition) for condition in entry.member.state.conditions}
    for number, name in enumerate(turn.new_conditions):
        if scalars.fold(name) not in conditions:
            cause = f"{quote(name)} is not among the conditions in the state of {quote(entry.label)}"
            problems.add_error(f"{_PATH}.new_conditions[{number}]", cause)
    try:
        resolved = stated_turn.resolve_turn(turn, entry.member, initial, rules)
    except ParseError:  # It has been recorded on its own field.
        return
    _validate_attacks(turn, resolved, entry, rules, problems)
    if turn.safe_metres > resolved.metres:
        problems.add_error(f"{_PATH}.safe_metres", f"these are among its metres, and it has {resolved.metres:,} left")


def _validate_kind_of_turn(turn: Turn, entry: RosterEntry, rules: HouseRules, problems: Problems) -> None:
    """Each of these would give the actor something that the rules in force do not have."""
    label, has_actions = quote(entry.label), defaults.counts_actions(entry.member, rules)
    aiming = "under action points, give its state aiming_at" if rulesets.has_ap(rules) else "leave this out"
    errors = {
        "ap": turn.HasField("ap") and has_actions and f"{label} has actions in place of AP; write actions",
        "actions": turn.HasField("actions") and not has_actions and f"{label} has AP in place of actions; write ap",
        "metres": turn.metres
        and not (has_actions or rules.free_attacks)
        and f"each metre costs {label} 1 AP, so it has none for free; give the AP that it has left as ap",
        "aim": turn.aim
        and rules.turn != HouseRules.TURN_TWO_ACTIONS
        and f"aiming one attack needs turn: two_actions; {aiming}",
        "extra_actions": turn.extra_actions
        and not rulesets.has_extra_actions(rules)
        and "extra actions need rolls: step_dice and turn: move_and_action",
        "safe_metres": turn.safe_metres and not rules.free_attacks and "nobody withdraws without free_attacks",
    }
    for field, cause in errors.items():
        if isinstance(cause, str):
            problems.add_error(f"{_PATH}.{field}", cause)


def _validate_attacks(
    turn: Turn, resolved: stated_turn.StatedTurn, entry: RosterEntry, rules: HouseRules, problems: Problems
) -> None:
    if turn.attacks_left and resolved.attack_slot is None:
        which = f"{quote(turn.weapon)} does not make" if turn.weapon else f"no weapon of {quote(entry.label)} makes"
        unit = "actions" if defaults.counts_actions(entry.member, rules) else "ap"
        cause = f"{which} {turn.attacks_left + 1} attacks for one payment; for what it can still pay for, give {unit}"
        problems.add_error(f"{_PATH}.attacks_left", cause)
    for slot, times in resolved.payments.items():
        weapon = defaults.fists(rules) if slot == FISTS else entry.member.weapons.items[slot]
        if times > (rate := defaults.rate(weapon, entry.member, rules) or times):
            name = quote(defaults.weapon_name(weapon, slot))
            problems.add_error(f"{_PATH}.paid_for", f"{name} is listed {times} times, and its rate is {rate}")


def warn_of_turn(
    scenario: Scenario,
    index: ScenarioIndex,
    rules: HouseRules,
    combatants: list[RosterEntry],
    states: list[InitialState],
    problems: Problems,
) -> None:
    """For a valid scenario."""
    turn = scenario.progress.turn
    if not scenario.progress.HasField("turn"):
        for path, _side, member in index.members:
            if member.state.carried and rules.harm == HouseRules.HARM_THRESHOLD:
                cause = "this counts in the first turn played, whose actor has yet to spend anything"
                problems.warn(
                    f"{path}.state.carried", f"{cause}; for what it has left, give progress a next and a turn"
                )
        return
    who = roster.combatant_index(combatants).find(scenario.progress.next)
    entry, full = combatants[who], stated_turn.full_points(combatants[who].member, states[who], rules)
    has_grants = any(one.written.grant_ap or one.written.grant_actions for _path, one in index.abilities)
    if max(turn.ap, turn.actions - turn.extra_actions) > full and not has_grants:
        field, bonus = ("ap", "bonus_ap") if turn.ap else ("actions", "bonus_actions")
        cause = f"this is more than the {full:,} that the turn of {quote(entry.label)} starts with"
        problems.warn(f"{_PATH}.{field}", f"{cause}, counting the {bonus} in its state")
    if not turn.attacks_left:
        warn_if_set(turn, "weapon target", "without attacks_left", _PATH, problems)
