"""The actions other than moves, attacks and abilities. Each function is named for its kind of `Acted` event."""

from audit.abilities import grant_ap
from audit.attacks import Attack, check_aim, check_target
from audit.dice import amount, passes
from audit.harm import heal, heal_by_luck, hurt
from audit.moves import can_hide, release, reveal, reveal_the_exposed
from audit.sheet import given, word
from audit.table import gap, square
from fracas.v1.abilities_pb2 import Check


def act(table, who):
    told = table.expect("acted", who)
    action = {function.__name__: function for function in ACTIONS}[word(told, "kind")]
    action(table, who, told, table.bodies[told.target.index])


def aim(table, who, told, _):
    assert table.rules.turn == "two_actions"
    table.pay(who, told, 0)
    table.aim = 2


def dodge(table, who, told, _):
    assert table.rules.turn == "two_actions"
    table.pay(who, told, 0)
    who.dodging = True


def assist(table, who, told, ally):
    assert table.rules.has_ap
    assert (ally.side, ally.fights, ally is who) == (who.side, True, False)
    assert gap(who.at, ally.at) <= 6
    assert ally.bonus_ap < table.rules.bonus_ap_cap
    table.pay(who, told, 2)
    grant_ap(table, ally, 1)


def _wrestles(table, who, told, other, purpose):
    table.pay(who, told, 4)
    if purpose == "grapple":
        check_target(who, other, who.reach(who.fists))
        assert not other.object
        reveal(table, [who])
    return passes(table, who, purpose, Check(attribute=table.rules.grapple, against=table.rules.grapple), other)


def grapple(table, who, told, enemy):
    assert not enemy.holder
    assert not enemy.vehicle
    if _wrestles(table, who, told, enemy, "grapple"):
        table.expect("grappled", enemy, by=who.index, weapon=None)
        enemy.holder = who


def seize(table, who, told, enemy):
    prizes = [weapon for weapon in enemy.weapons if weapon.can_break and enemy.can_use(weapon)]
    assert prizes
    if _wrestles(table, who, told, enemy, "grapple"):
        weapon = enemy.weapons[table.expect("grappled", enemy, by=who.index).weapon.index]
        assert weapon in prizes
        weapon.seized = True


def escape(table, who, told, _):
    assert who.holder
    if _wrestles(table, who, told, who.holder, "escape"):
        table.expect("released", who)
        who.holder = None


def hide(table, who, told, _):
    assert can_hide(table, who)
    assert not who.hidden
    table.pay(who, told, 4)
    usual, difficulty = table.rules.difficulty, table.coming("checked", who).difficulty
    if table.rules.rolls == "d20":
        usual += max(enemy.scores("eyes")[0] for enemy in table.enemies(who) if enemy.fights)
    assert difficulty in {given(cover, "difficulty", usual) for cover in table.ground("cover", who.at)}
    if passes(table, who, "hide", Check(attribute=table.rules.hide, difficulty=difficulty)):
        table.expect("hid", who)
        who.hidden = True


def recover(table, who, told, _):
    assert table.rules.harm == "health_and_grit"
    assert who.grit > 0
    table.pay(who, told, 4)
    who.grit -= 1
    who.sums["grit_spent"] += 1
    heal(table, who, max(1, who.full_health // 4))


def work(table, who, told, _):
    tasks, done = table.scenario.sides[who.side].objectives, table.done[who.side]
    number = [task.name or f"objective {n + 1}" for n, task in enumerate(tasks)].index(told.name)
    task, needed = tasks[number], tasks[number].effort or tasks[number].successes
    assert needed
    assert gap(who.at, square(task.at)) <= 1
    table.pay(who, told, task.ap or 4)
    if passes(table, who, "task", task.test):
        done[number] += amount(table, who, "effort", "1d6") if task.effort else 1
        table.last_progress = table.round
        table.expect("progressed", who, name=told.name, done=done[number], needed=needed)
        if done[number] >= needed:
            table.expect("objective_met", side=who.side, name=told.name)
            table.met.add(who.side)
    elif task.setback:
        hurt(table, who, amount(table, who, "setback", task.setback))
        heal_by_luck(table)


def ready(table, who, told, target):
    weapon = next(w for n, w in enumerate(who.weapons) if told.name == (w.spec.name or f"weapon {n + 1}"))
    check_aim(who, weapon, target)
    table.pay(who, told, weapon.spec.ap or 4)
    weapon.used = True
    if passes(table, who, "item", weapon.spec.test):
        reveal(table, [who])
        Attack(table, who, readied=True).resolve()


def flee(table, who, told, _):
    (west, south), (east, north) = table.edges
    assert who.at[0] in (west, east) or who.at[1] in (south, north)
    assert not who.holder
    _leave(table, who, told, "fled")


def surrender(table, who, told, _):
    _leave(table, who, told, "surrendered")


def _leave(table, who, told, how):
    """C14."""
    table.pay(who, told, 0, 0)
    who.left, who.down = how, True
    table.cut_short(who)
    release(table, who, held_too=True)
    reveal_the_exposed(table)


ACTIONS = aim, dodge, assist, grapple, seize, escape, hide, recover, work, ready, flee, surrender
