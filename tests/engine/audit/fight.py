"""A whole fight: its order, its turns, its end and what follows."""

from google.protobuf.text_format import MessageToString

from audit.abilities import trigger, use_ability
from audit.actions import act
from audit.attacks import Attack
from audit.conditions import count_down, draw_first_mutation, redraw_mutations, suffer_conditions
from audit.dice import add_up, passes
from audit.harm import heal_by_luck, kill, lose_durability
from audit.moves import move, reveal, reveal_the_exposed
from audit.sheet import given, step_dice, word
from audit.simple import check_decision, wants_to_recover
from audit.table import Table
from fracas.v1.abilities_pb2 import Check


def follow(scenario, events, note_turn=None):
    """Raises at the first event that breaks a rule. Returns the table as the fight left it."""
    table = Table(scenario, events, note_turn)
    try:
        _start(table)
        _play(table)
        _end(table)
    except Exception as fault:
        for n in range(max(1, table.read - 12), min(len(events), table.read + 3)):
            fault.add_note(f"{'>' if n == table.read else ' '} {MessageToString(events[n], as_one_line=True)}")
        raise
    return table


def _start(table):
    for body, told in zip(table.bodies, table.events[0].fight_started.combatants, strict=True):
        assert (told.side, told.health, told.threshold) == (body.side, body.health, body.threshold)
        assert word(told, "left") == body.left
    assert sorted(body.index for body in table.order) == list(range(len(table.bodies)))
    if stated := [table.named(name) for name in table.scenario.progress.order]:
        assert table.order[: len(stated)] == stated
    else:
        _check_order(table)
    reveal_the_exposed(table)
    for who in table.bodies:
        draw_first_mutation(table, who)
    heal_by_luck(table)


def _side_names(table):
    return [side.name or f"Side {k + 1}" for k, side in enumerate(table.scenario.sides)]


def _check_order(table):
    """C6, F5 and S2."""
    order, names = table.rules.order, _side_names(table)
    leaders = range(len(names)) if "random" in order else [0]
    if table.scenario.first:
        order, leaders = "listed", [names.index(table.scenario.first)]
    if order == "initiative":
        rolled = {body: _initiative(table, body) for body in table.bodies if table.coming("rolled", body) is not None}
        assert all(body in rolled for body in table.bodies if body.fights)
        totals = [rolled[body] for body in table.order if body in rolled]
        assert totals == sorted(totals, reverse=True)
        return

    def led_by(side):
        speed = "speed" in order
        return sorted(
            table.bodies, key=lambda body: (-body.member.attributes.speed * speed, (body.side - side) % len(names))
        )

    assert table.order in map(led_by, leaders)


def _initiative(table, who):
    roll = table.expect("rolled", who, purpose="initiative").roll
    faces = [faces for step in who.scores("agility alertness", who.modifier("rolls")) for faces in step_dice(step)]
    assert sorted(die.faces for die in roll.dice) == sorted(faces)
    return add_up(roll, 0)


def _play(table):
    progress, table.leader = table.scenario.progress, None
    waiting = table.order[table.order.index(table.named(progress.next)) if progress.next else 0 :]
    while not table.over:
        for who in waiting:
            if who.fights and not table.over:
                _take_turn(table, who)
        if table.over or _has_lasted(table) or _is_out_of_time(table):
            return
        redraw_mutations(table)
        table.round, waiting = table.round + (not table.over), table.order


def _is_out_of_time(table):
    """C7."""
    if table.scenario.round_limit or table.scenario.attacker:
        return table.round == given(table.scenario, "round_limit", 50)
    return table.round in (1_000, table.last_progress + 50)


def _has_lasted(table):
    for side in sorted(table.standing_sides()):
        for objective in table.scenario.sides[side].objectives:
            if objective.rounds:
                table.last_progress = table.round
            if 0 < objective.rounds <= table.round:
                table.expect("objective_met", side=side)
                table.met.add(side)
    return bool(table.met)


def _start_turn(table, who):
    rules = table.rules
    table.turn, table.actor, table.stopped, table.aim, table.grip = table.turn + 1, who, False, 0, 0
    table.leader, table.quarry = table.leader or who, None
    speed = who.member.attributes.speed + who.modifier("speed")
    table.ap = max(0, rules.base_ap + speed + who.bonus_ap) * rules.has_ap
    table.actions = {"two_actions": 2, "move_and_action": 1}.get(rules.turn, 0)
    table.metres = who.stride() * (rules.turn == "move_and_action")
    table.expect("turn_started", who, ap=table.ap, bonus_ap=who.bonus_ap, actions=table.actions, metres=table.metres)
    who.dodging, who.bonus_ap = False, 0
    for body in table.bodies:
        body.carried = 0
    if table.turn == table.note_turn:
        table.noted = table.state()


def _take_turn(table, who):
    _start_turn(table, who)
    suffer_conditions(table, who)
    who.lost_turn = not table.stopped and not who.lost_turn and who.modifier("lose_turns") > 0
    if who.lost_turn:
        table.expect("turn_lost", who)
        table.cut_short(who)
    elif not table.stopped:
        trigger(table, who, "turn_starts")
    if not table.stopped and not table.over and wants_to_recover(table, who):
        assert word(table.coming("acted", who), "kind") == "recover"
        act(table, who)
    else:
        while not table.stopped and not table.over and _takes_action(table, who):
            pass
    if not table.over:
        count_down(table, who)
    if not table.over:
        left = 0 if table.stopped else table.ap
        who.bonus_ap = min(left, table.rules.bonus_ap_cap)
        table.expect("turn_ended", who, ap_banked=who.bonus_ap, ap_wasted=left - who.bonus_ap)
        who.sums.update(ap_banked=who.bonus_ap, ap_wasted=left - who.bonus_ap)
    table.actor = None


def _takes_action(table, who):
    if table.coming("revealed", who) is not None and table.events[table.read + 1].HasField("attacked"):
        reveal(table, [who])  # It is told before the attack that gives it away.
    predictable = who.orders.style == "simple" and who.orders.target != "random"
    if predictable and not check_decision(table, who):
        return False
    check = table.coming("checked", who)
    if table.coming("moved", who) is not None or (check is not None and word(check, "purpose") == "climb"):
        move(table, who)
    elif table.coming("attacked", who) is not None:
        Attack(table, who).resolve()
    elif table.coming("ability_used", who) is not None:
        use_ability(table, who)
    elif table.coming("acted", who) is not None:
        act(table, who)
    else:
        return False
    return True


def _end(table):
    winners, out_of_time = table.met or table.standing_sides(), not table.over
    if out_of_time and table.scenario.attacker:
        winners -= {_side_names(table).index(table.scenario.attacker)}
    table.winner = min(winners) if len(winners) == 1 else None
    for who in table.bodies:
        if who.down and not (who.dead or who.left or who.object) and not _survives(table, who):
            kill(table, who)
    for who in table.bodies:
        _wear(table, who)
    health, dead = [body.health for body in table.bodies], [body.index for body in table.bodies if body.dead]
    table.expect("fight_ended", winner=table.winner, health=health, dead=dead, out_of_time=out_of_time)
    assert table.read == len(table.events)


def _survives(table, who):
    """P6 and S7."""
    rally = Check(attribute=table.rules.rally)
    if table.rules.harm == "stun_and_wounds" and who.wounds >= who.full_health:
        return who.side == table.winner and (who.wounds == who.full_health or passes(table, who, "dying", rally))
    while table.rules.harm == "health_and_grit" and not passes(table, who, "dying", rally):
        if who.grit == 0:
            return False
        who.grit -= 1
        who.sums["grit_spent"] += 1
        table.expect("grit_lost", who, grit=who.grit)
    return True


def _wear(table, who):
    """A6."""
    waiting = [
        item for item in (*who.weapons, who.armour, who.shield) if table.rules.wear and item.used and item.can_break
    ]
    while waiting:
        told = table.expect("wear_rolled", who)
        kind = word(told.item, "kind")
        waiting.remove(item := who.weapons[told.item.index] if kind == "weapon" else getattr(who, kind))
        if told.die.face == 1:
            lose_durability(who, item, 1)
        assert (told.die.faces, told.durability) == (6, item.durability)
