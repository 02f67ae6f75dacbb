"""One turn: what it starts with, its actions, and its end."""

from collections import Counter

from referee import morale, simple_style
from referee.abilities.chosen import use_ability
from referee.abilities.triggers import fire, settle
from referee.actions import act
from referee.attacks.action import attack, next_attack
from referee.attacks.granted import make_waiting_attacks
from referee.conditions import expire_conditions, tick_conditions
from referee.maps import simple_on_maps
from referee.simple_style import next_act, wants_to_recover
from referee.terrain.movement import Move, is_moving


def take_turn(fight, who):
    _start_turn(fight, who)
    _recharge(fight, who)
    tick_conditions(fight, who)
    _settle(fight)
    who.lost_turn = not fight.stopped and not who.lost_turn and who.modifier("lose_turns") > 0
    if who.lost_turn:
        fight.expect("turn_lost", who)
        fight.forfeit_ap(who)
    elif not fight.stopped:
        _pass_moment(fight, "turn_starts", who)
    if _goes_on(fight):
        _take_actions(fight, who)
    if who.is_standing:
        _pass_moment(fight, "turn_ends", who)
    if not fight.over:
        expire_conditions(fight, who)
        _settle(fight)
    if not fight.over:
        left = 0 if fight.stopped else fight.ap
        who.bonus_ap = min(left, fight.rules.bonus_ap_cap)
        fight.expect("turn_ended", who, ap_banked=who.bonus_ap, ap_wasted=left - who.bonus_ap)
        who.sums.update(ap_banked=who.bonus_ap, ap_wasted=left - who.bonus_ap)
    fight.actor, fight.place, fight.aim = None, -1, 0


def _goes_on(fight):
    return not fight.stopped and not fight.over


def _settle(fight):
    settle(fight)
    make_waiting_attacks(fight)


def _pass_moment(fight, when, who):
    fire(fight, when, who)
    make_waiting_attacks(fight)


def _start_turn(fight, who):
    rules = fight.rules
    fight.turn, fight.actor, fight.place, fight.stopped = fight.turn + 1, who, fight.order.index(who), False
    fight.aim = fight.climb_metres = fight.safe_metres = fight.extra_actions = 0
    fight.leader, fight.simple_target, fight.payments = fight.leader or who, None, Counter()
    fight.has_acted = fight.has_just_reloaded = False
    actions = who.member.actions or {"two_actions": 2, "move_and_action": 1}.get(rules.turn, 0)
    fight.ap, fight.actions = max(0, who.next_turns_ap() - who.ap_owed), actions + who.bonus_actions
    fight.metres = who.metres_per_point() * (rules.turn == "move_and_action")
    points = {"ap": fight.ap, "actions": fight.actions, "metres": fight.metres}
    fight.expect("turn_started", who, **points, bonus_ap=who.bonus_ap, ap_owed=who.ap_owed)
    who.dodging, who.reacted, who.bonus_ap, who.bonus_actions, who.ap_owed = False, False, 0, 0, 0
    for combatant in fight.combatants:
        combatant.carried = combatant.soaked = 0
    if fight.turn == fight.note_turn:
        fight.noted = fight.state()


def _recharge(fight, who):
    for ability in who.working_abilities():
        if ability.spec.recharge and ability.uses == 0:
            event = fight.expect("recharge_rolled", who, name=ability.name)
            assert (event.die.faces, event.success) == (6, event.die.face >= ability.spec.recharge)
            ability.uses += event.success


def _take_actions(fight, who):
    if morale.check_morale(fight, who):
        assert next_act(fight, who) == "surrender"
        act(fight, who)
    elif not who.fleeing and _goes_on(fight) and wants_to_recover(fight, who):
        assert next_act(fight, who) == "recover"
        act(fight, who)
    else:
        check_decision = _decision_checker(fight, who)
        while _goes_on(fight) and (not check_decision or check_decision(fight, who)) and _takes_action(fight, who):
            make_waiting_attacks(fight)
            fight.field.check_no_square_is_shared()


def _decision_checker(fight, who):
    """None unless the rules say what it will do in this turn."""
    if who.fleeing:
        return morale.check_decision
    if who.orders.style != "simple" or who.orders.target == "random":
        return None
    if not fight.has_paths:
        return simple_style.check_decision
    return simple_on_maps.check_decision if simple_on_maps.is_predictable(fight, who) else None


def _takes_action(fight, who):
    used, kind = fight.peek("ability_used", who), next_act(fight, who)
    if is_moving(fight, who):
        Move(fight, who).make()
        fight.has_just_reloaded = False
        return True
    if next_attack(fight, who):
        attack(fight, who)
    elif used is not None and not used.passive:
        use_ability(fight, who)
    elif kind:
        act(fight, who)
    else:
        return False
    fight.has_acted, fight.has_just_reloaded = kind != "extra_action", kind == "reload"
    return True
