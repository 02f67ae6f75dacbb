"""Packs the middle of a turn. A fight's first turn has the number 1."""

from fracas.v1.rules_pb2 import HouseRules
from fracas_sim.formats import scalars
from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.action_kinds import FURTHER_ATTACK, RUN_AWAY
from fracas_sim.kernel.model.setup import AIM, FISTS, MUTATION, NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import abilities, roster, stated_turn


def pack_turn_state(fight: Fight, who: int, encounter: Encounter) -> None:
    """What a member has taken and used in this turn. Its abilities must be packed already."""
    member = encounter.combatants[who].member
    if not ((state := member.state).carried or state.soaked or state.abilities_used):
        return
    combatant, extra = fight.fresh[who], fight.fresh_extras[who]
    if state.carried and encounter.rules.harm == HouseRules.HARM_THRESHOLD:
        combatant.carried, combatant.carried_turn = state.carried, 1
    if state.soaked:
        extra.soaked, extra.soaked_turn = state.soaked, 1
    if state.abilities_used:
        mutations, number = encounter.scenario.chaos.mutations, extra.mutation
        names = stated_turn.ability_names(member, None if number == NONE else abilities.name(mutations[number], number))
        extra.abilities_turn = 1
        for slot in map(names.find, state.abilities_used):
            ability = fight.abilities[number if slot == MUTATION else fight.stat_blocks[who].first_ability + slot]
            extra.spent_abilities |= (not ability.repeats) << slot


def pack_stated_turn(fight: Fight, encounter: Encounter) -> None:
    """The combatants must be packed already."""
    given, who = encounter.scenario.progress.turn, fight.setup.next_actor
    member, actor = encounter.combatants[who].member, fight.fresh[who]
    resolved = stated_turn.resolve_turn(given, member, encounter.initial_states[who], encounter.rules)
    actor.ap_left, actor.free_metres, actor.aim = resolved.points, resolved.metres, AIM * given.aim
    resize(fight, stated_turn=1)
    turn = fight.stated_turn[0]
    turn.number, turn.actor, turn.has_acted = 1, who, resolved.has_acted
    turn.extra_actions, turn.safe_metres, turn.climbed = given.extra_actions, given.safe_metres, given.climbed
    for slot in *range(len(member.weapons.items)), FISTS:
        weapon = fight.stat_blocks[who].weapons[slot]
        turn.payments[slot] = resolved.payments[slot] * (weapon.rate > 0)
        lacks_skill = (
            weapon.blast == NONE and weapon.attack.given and given.extra_actions >= max(1, weapon.attack.skill)
        )
        turn.barred |= (lacks_skill or turn.payments[slot] >= weapon.rate > 0) << slot
    for name in given.new_conditions:
        turn.new_conditions |= 1 << encounter.conditions.sources[scalars.fold(name)]
    if given.attacks_left and resolved.attack_slot is not None:
        turn.forced_action, turn.attacks_left, turn.attack_slot = (
            FURTHER_ATTACK,
            given.attacks_left,
            resolved.attack_slot,
        )
        # Nobody can attack itself, so with no target the actor chooses one.
        turn.attack_target = roster.combatant_index(encounter.combatants).find(given.target) if given.target else who
    elif member.state.fleeing:
        turn.forced_action = RUN_AWAY
