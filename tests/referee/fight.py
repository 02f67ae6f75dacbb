"""A whole fight: its order, its turns, its end and what follows."""

from google.protobuf.text_format import MessageToString

from fracas.v1.abilities_pb2 import Check
from referee.abilities.triggers import fire_for_everyone, settle
from referee.aiming import check_aims
from referee.arrivals import bring_reinforcements
from referee.attacks.granted import make_waiting_attacks
from referee.conditions import draw_first_mutation, redraw_mutations
from referee.damage import heal_by_luck, kill, lose_durability
from referee.defaults import enum_word, field_or
from referee.dice.checks import check_step_dice, passes
from referee.dice.modifiers import own_conditions
from referee.squares import square, within
from referee.state import FightState
from referee.terrain.hiding import reveal_exposed
from referee.turns import take_turn


def check_replay(scenario, events, note_turn=None):
    """Raises at the first event that breaks a rule. Returns the final `FightState`."""
    fight = FightState(scenario, events, note_turn)
    try:
        _start(fight)
        _play(fight)
        _end(fight)
    except Exception as error:
        for n in range(max(1, fight.cursor - 12), min(len(events), fight.cursor + 3)):
            error.add_note(f"{'>' if n == fight.cursor else ' '} {MessageToString(events[n], as_one_line=True)}")
        raise
    return fight


def _start(fight):
    for who, event in zip(fight.combatants, fight.events[0].fight_started.combatants, strict=True):
        assert (event.side, event.health, event.threshold) == (who.side, who.health, who.threshold)
        assert event.absent == who.absent
        assert enum_word(event, "left") == who.left
        assert field_or(event, "door", None) == (who.door and who.door.number)
        assert who.door or (event.size == who.size and (within(who.at, *fight.edges) or not who.has_a_place))
    started = fight.events[0].fight_started
    assert (square(started.field.min), square(started.field.max)) == fight.edges
    assert [enum_word(door, "state") for door in started.map.doors] == [door.state for door in fight.field.doors]
    fight.field.check_no_square_is_shared()
    assert sorted(who.index for who in fight.order) == list(range(len(fight.combatants)))
    if stated := [fight.find(name) for name in fight.scenario.progress.order]:
        assert fight.order[: len(stated)] == stated
    else:
        _check_order(fight)
    reveal_exposed(fight)
    for who in fight.combatants:
        draw_first_mutation(fight, who)
    settle(fight)
    make_waiting_attacks(fight)
    check_aims(fight)
    if not fight.scenario.HasField("progress"):
        _pass_moment(fight, "round_starts")


def _pass_moment(fight, when):
    fire_for_everyone(fight, when)
    make_waiting_attacks(fight)


def _side_names(fight):
    return [side.name or f"Side {k + 1}" for k, side in enumerate(fight.scenario.sides)]


def _check_order(fight):
    """C6, F5 and S2."""
    order, names = fight.rules.order, _side_names(fight)
    leaders = range(len(names)) if "random" in order else [0]
    if fight.scenario.first:
        order, leaders = "listed", [names.index(fight.scenario.first)]
    if order == "initiative":
        rolled = {who: _initiative(fight, who) for who in fight.combatants if fight.peek("rolled", who) is not None}
        assert all(who in rolled for who in fight.combatants if who.is_standing or who.absent)
        totals = [rolled[who] for who in fight.order if who in rolled]
        assert totals == sorted(totals, reverse=True)
        return

    def led_by(side):
        speed = "speed" in order
        return sorted(fight.combatants, key=lambda who: (-who.speed * speed, (who.side - side) % len(names)))

    assert fight.order in map(led_by, leaders)


def _initiative(fight, who):
    roll = fight.expect("rolled", who, purpose="initiative").roll
    return check_step_dice(who, roll, "agility alertness", own_conditions(who))


def _play(fight):
    progress, fight.leader = fight.scenario.progress, None
    waiting = fight.order[fight.order.index(fight.find(progress.next)) if progress.next else 0 :]
    while not fight.over:
        for who in waiting:
            if who.is_standing and not fight.over:
                take_turn(fight, who)
        _pass_moment(fight, "round_ends")
        if fight.over or _meets_rounds_objective(fight) or _is_out_of_time(fight):
            return
        redraw_mutations(fight)
        settle(fight)
        make_waiting_attacks(fight)
        if not fight.over:
            fight.round, waiting = fight.round + 1, fight.order
            bring_reinforcements(fight)
            heal_by_luck(fight)
            _pass_moment(fight, "round_starts")


def _is_out_of_time(fight):
    """C7."""
    if fight.scenario.round_limit or fight.scenario.attacker:
        return fight.round == field_or(fight.scenario, "round_limit", 50)
    return fight.round in (1_000, fight.last_progress + 50)


def _meets_rounds_objective(fight):
    for side in sorted({who.side for who in fight.combatants if who.is_standing}):
        for objective in fight.scenario.sides[side].objectives:
            if objective.rounds:
                fight.last_progress = fight.round
            if 0 < objective.rounds <= fight.round:
                fight.expect("objective_met", side=side)
                fight.met.add(side)
    return bool(fight.met)


def _end(fight):
    winners, out_of_time = fight.met or fight.standing_sides(), not fight.over
    if out_of_time and fight.scenario.attacker:
        winners -= {_side_names(fight).index(fight.scenario.attacker)}
    fight.winner = min(winners) if len(winners) == 1 else None
    for who in fight.combatants:
        if who.down and not (who.dead or who.left or who.absent or who.object) and not _survives(fight, who):
            kill(fight, who)
    for who in fight.combatants:
        _wear(fight, who)
    health, dead = ([who.health for who in fight.combatants], [who.index for who in fight.combatants if who.dead])
    fight.expect("fight_ended", winner=fight.winner, health=health, dead=dead, out_of_time=out_of_time)
    assert fight.cursor == len(fight.events)


def _survives(fight, who):
    """P6 and S7."""
    rally = Check(attribute=fight.rules.rally)
    if fight.rules.harm == "stun_and_wounds" and who.wounds >= who.full_health:
        return who.side == fight.winner and (who.wounds == who.full_health or passes(fight, who, "dying", rally))
    while fight.rules.harm == "health_and_grit" and not passes(fight, who, "dying", rally):
        if who.grit == 0:
            return False
        who.grit -= 1
        who.sums["grit_spent"] += 1
        fight.expect("grit_lost", who, grit=who.grit)
    return True


def _wear(fight, who):
    """A6."""
    waiting = [
        item for item in (*who.weapons, who.armour, who.shield) if fight.rules.wear and item.used and item.can_break
    ]
    while waiting:
        event = fight.expect("wear_rolled", who)
        kind = enum_word(event.item, "kind")
        waiting.remove(item := who.weapons[event.item.index] if kind == "weapon" else getattr(who, kind))
        if event.die.face == 1:
            lose_durability(who, item, 1)
        assert (event.die.faces, event.durability) == (6, item.durability)
