"""The actions other than moves, attacks and abilities. Each function is named for its kind of `Acted` event."""

from fracas.v1.abilities_pb2 import Check
from referee.abilities.effects import grant
from referee.abilities.triggers import settle
from referee.aiming import check_aims
from referee.attacks.action import check_target
from referee.damage import heal, lose_health
from referee.defaults import UNLIMITED, enum_word, field_or
from referee.dice.checks import extra_actions, passes
from referee.dice.notation import read_step
from referee.dice.rolls import expect_amount
from referee.squares import square
from referee.terrain.bodies import release
from referee.terrain.doors import change_door, door_in_reach
from referee.terrain.hiding import can_hide, is_out_of_sight, reveal, reveal_exposed


def act(fight, who):
    event = fight.expect("acted", who)
    action = {function.__name__.removesuffix("_door"): function for function in ACTIONS}[enum_word(event, "kind")]
    action(fight, who, event, fight.combatants[event.target.index])


def aim(fight, who, event, _):
    assert fight.rules.turn == "two_actions"
    fight.pay(who, event, 0)
    fight.aim = 2


def dodge(fight, who, event, _):
    assert fight.rules.turn == "two_actions"
    fight.pay(who, event, 0)
    who.dodging = True


def assist(fight, who, event, ally):
    assert fight.rules.has_ap
    assert (ally.side, ally.is_standing, ally is who) == (who.side, True, False)
    assert fight.field.reaches(who, ally, 6)
    assert ally.bonus_ap < fight.rules.bonus_ap_cap
    fight.pay(who, event, 2)
    assert ally.has_ap
    grant(fight, ally, 1)


def _passes_grapple_check(fight, who, event, other, purpose):
    fight.pay(who, event, 4)
    extra_actions(fight, skill="")
    if purpose == "grapple":
        check_target(fight, who, other, who.reach(who.fists))
        assert not other.object
        reveal(fight, [who])
    return passes(fight, who, purpose, Check(attribute=fight.rules.grapple, against=fight.rules.grapple), other)


def grapple(fight, who, event, enemy):
    assert not enemy.holder
    assert not enemy.vehicle
    if _passes_grapple_check(fight, who, event, enemy, "grapple"):
        fight.expect("grappled", enemy, by=who.index, weapon=None)
        enemy.holder = who


def seize(fight, who, event, enemy):
    seizable = [weapon for weapon in enemy.weapons if weapon.can_break and enemy.can_use(weapon)]
    assert seizable
    if _passes_grapple_check(fight, who, event, enemy, "grapple"):
        weapon = enemy.weapons[fight.expect("grappled", enemy, by=who.index).weapon.index]
        assert weapon in seizable
        weapon.seized = True


def escape(fight, who, event, _):
    assert who.holder
    if _passes_grapple_check(fight, who, event, who.holder, "escape"):
        fight.expect("released", who)
        who.holder = None


def hide(fight, who, event, _):
    assert can_hide(fight, who)
    assert not who.hidden
    fight.pay(who, event, 4)
    extra_actions(fight, skill="")
    usual, difficulty = fight.rules.difficulty, fight.peek("checked", who).difficulty
    if fight.rules.rolls == "d20":
        usual += max(enemy.scores("eyes")[0] for enemy in fight.enemies(who) if enemy.is_standing)
    allowed = {field_or(cover, "difficulty", usual) for cover in fight.ground("cover", who.at)}
    assert difficulty in allowed | ({usual} if is_out_of_sight(fight, who) else set())
    if passes(fight, who, "hide", Check(attribute=fight.rules.hide, difficulty=difficulty)):
        fight.expect("hid", who)
        who.hidden = True
        check_aims(fight)


def recover(fight, who, event, _):
    assert fight.rules.harm == "health_and_grit"
    assert who.grit > 0
    fight.pay(who, event, 4)
    who.grit -= 1
    who.sums["grit_spent"] += 1
    heal(fight, who, max(1, who.full_health // 4))


def work(fight, who, event, _):
    tasks, done = fight.scenario.sides[who.side].objectives, fight.done[who.side]
    number = [task.name or f"objective {n + 1}" for n, task in enumerate(tasks)].index(event.name)
    task, needed = tasks[number], tasks[number].effort or tasks[number].successes
    assert needed
    assert fight.field.range_to_square(who, square(task.at)) <= 1
    fight.pay(who, event, task.ap or 4)
    if passes(fight, who, "task", task.test, modifiers=extra_actions(fight, task.test.skill)):
        done[number] += expect_amount(fight, who, "effort", "1d6") if task.effort else 1
        fight.last_progress = fight.round
        fight.expect("progressed", who, name=event.name, done=done[number], needed=needed)
        if done[number] >= needed:
            fight.expect("objective_met", side=who.side, name=event.name)
            fight.met.add(who.side)
    elif task.setback:
        lose_health(fight, who, expect_amount(fight, who, "setback", task.setback))
        settle(fight)


def reload(fight, who, event, _):
    """N1."""
    (weapon,) = (weapon for weapon in who.weapons if weapon.name == event.name)
    assert who.can_use(weapon)
    assert weapon.loaded < weapon.clip
    fight.pay(who, event, field_or(weapon.spec, "reload", 5))
    weapon.loaded = weapon.clip
    who.sums["reloads"] += 1


def withdraw(fight, who, event, _):
    """N7."""
    assert fight.rules.free_attacks
    assert not who.holder
    fight.pay(who, event, 4)
    metres = 3 if who.has_ap else who.metres_per_point() // 2
    assert metres > 0
    fight.metres, fight.safe_metres = fight.metres + metres, fight.safe_metres + metres


def extra_action(fight, who, event, _):
    """S9."""
    assert (fight.rules.rolls, fight.rules.turn) == ("step_dice", "move_and_action")
    assert not fight.has_acted
    skills = [weapon.spec.skill for weapon in who.weapons if who.can_use(weapon)]
    skills += [own.spec.roll.skill for own in who.working_abilities() if not own.when and own.is_ready(who, fight.turn)]
    skills += [task.test.skill for task in fight.scenario.sides[who.side].objectives]
    fight.pay(who, event, 0, 0)
    fight.actions, fight.extra_actions = fight.actions + 1, fight.extra_actions + 1
    assert any(read_step(skill) > fight.extra_actions for skill in skills)


def aim_at(fight, who, event, enemy):
    """F13."""
    assert fight.rules.has_ap
    assert enemy is not who.aiming_at
    check_target(fight, who, enemy, UNLIMITED)
    fight.pay(who, event, 5)
    who.aiming_at = enemy


def open_door(fight, who, event, _):
    door = door_in_reach(fight, who, event.name)
    assert door.state != "open"
    fight.pay(who, event, 3)
    if door.state == "closed" or passes(fight, who, "lock", door.lock, None, extra_actions(fight, door.lock.skill)):
        change_door(fight, who, door, "open")
        reveal_exposed(fight)


def close_door(fight, who, event, _):
    door = door_in_reach(fight, who, event.name)
    assert door.state == "open"
    assert not (door.object and door.object.down)
    fight.pay(who, event, 3)
    change_door(fight, who, door, "closed")
    check_aims(fight)


def flee(fight, who, event, _):
    (west, south), (east, north) = fight.edges
    assert any(x in (west, east) or y in (south, north) for x, y in fight.field.squares(who))
    assert not who.holder
    _leave(fight, who, event, "fled")


def surrender(fight, who, event, _):
    _leave(fight, who, event, "surrendered")


def _leave(fight, who, event, how):
    """C14."""
    fight.pay(who, event, 0, 0)
    who.left, who.down = how, True
    fight.forfeit_ap(who)
    release(fight, who, held_too=True)
    reveal_exposed(fight)
    check_aims(fight)


ACTIONS = aim, dodge, assist, grapple, seize, escape, hide, recover, work, open_door, close_door, flee, surrender
ACTIONS += reload, withdraw, extra_action, aim_at
