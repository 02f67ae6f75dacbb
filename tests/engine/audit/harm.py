"""Hits, gear, health, going down and getting up."""

from audit.dice import amount
from audit.moves import release, reveal_the_exposed
from audit.sheet import chips
from fracas.v1.tactics_pb2 import Tactics


def lose_durability(who, item, points):
    assert item.can_break
    assert 0 < points <= item.durability
    item.durability -= points
    who.sums["armour_lost" if item is who.armour else "shield_lost" if item is who.shield else "weapons_lost"] += points
    if item.durability == 0:
        who.sums.update(items_broken=1, broken_gear_chips=chips(item.spec))


def reduction(who, melee):
    """A1 and A2."""
    return who.armour.works * who.armour.spec.reduction + (melee and who.rules.armour_sacrifice and who.shield.works)


def to_drop(who):
    return who.health * who.threshold - who.carried


def _armour_points(who, damage):
    order, left = who.orders.sacrifice_armour, who.armour.durability if who.armour.can_break else 0
    if order == "always":
        return min(damage, left)
    if order != "never" and damage >= to_drop(who):
        points = damage - to_drop(who) + 1
        return points if points <= left else 0
    crossed, over = divmod(who.carried + damage, who.threshold)
    if order == "to_save_health" and who.rules.harm == "threshold" and crossed:
        return over + 1 if over < min(left, who.orders.armour_per_health) else 0
    return 0


def _sacrifice(table, who, damage, melee):
    """A3 and A4, by the orders of T. Returns the damage left."""
    points, order = _armour_points(who, damage), who.orders.sacrifice_shield
    blocks = order == "always" or (order == "to_survive" and damage - points >= to_drop(who))
    if blocks and melee and who.shield.can_break:
        table.expect("shield_sacrificed", who, blocked=damage)
        lose_durability(who, who.shield, who.shield.durability)
        return 0
    if points:
        lose_durability(who, who.armour, points)
        table.expect("armour_sacrificed", who, points=points, durability=who.armour.durability)
    return damage - points


def hit(table, source, who, rolled, *, melee, harm="", margin=0, stunt=0):
    """A hit lands, and gear may stop some of it."""
    whole = max(0, rolled + margin + stunt)
    stun = (margin + 1) // 2 + {"stun": max(0, rolled), "basic": (max(0, rolled) + 1) // 2}.get(harm, 0)
    damage = max(0, whole - reduction(who, melee))
    reduced, who.armour.used, who.shield.used = whole - damage, True, True
    if damage and who.rules.armour_sacrifice and not who.down:
        damage = _sacrifice(table, who, damage, melee)
    source.sums["damage_dealt"] += damage
    kills = who.rules.harm == "health_and_grit" and damage >= who.full_health
    crossed, who.carried = divmod(who.carried + damage, who.threshold)
    _suffer(table, who, damage, crossed, min(stun, damage), reduced=reduced, is_hit=True, kills=kills)


def slay(table, source, who):
    """D6."""
    damage, who.carried, who.armour.used, who.shield.used = to_drop(who), 0, True, True
    source.sums["damage_dealt"] += damage
    _suffer(table, who, damage, who.health, kills=True)


def hurt(table, who, health):
    """Damage that is no hit, and counts in health."""
    _suffer(table, who, health, health)


def _suffer(table, who, damage, health, stun=0, *, reduced=0, **blow):
    before, tracks = who.health, {"stun": 0, "wounds": 0, "shock": 0}
    if who.rules.harm == "stun_and_wounds":
        tracks |= {"shock" if who.down else "stun": stun, "wounds": damage - stun}
        who.stun, who.wounds, who.shock = (
            who.stun + tracks["stun"],
            who.wounds + tracks["wounds"],
            who.shock + tracks["shock"],
        )
    else:
        who.wounds += min(health, before)
    who.sums["damage_taken"] += damage
    if who.health < before:
        table.last_progress = table.round
    left = {"health": who.health, "health_lost": before - who.health, "carried": who.carried}
    table.expect("damaged", who, damage=damage, reduced=reduced, **left, **tracks)
    settle(table, who, **blow)


def settle(table, who, *, is_hit=False, kills=False):
    """It goes down if it has no health left."""
    if who.rules.harm != "stun_and_wounds":
        who.wounds = max(0, min(who.wounds, who.full_health))
    if who.health == 0 and not who.down:
        table.expect("downed", who)
        who.down = True
        if is_hit or who.orders.luck == "judged":
            table.fallen.append(who)
        if who is table.actor:
            table.cut_short(who)
        if who is table.quarry:
            table.quarry = None
        release(table, who, held_too=True)
        reveal_the_exposed(table)
    if kills or (who.rules.harm == "health_and_grit" and who.full_health <= 0):
        kill(table, who)


def kill(table, who):
    if not who.dead and not who.object:
        table.expect("killed", who)
        who.dead = True


def can_be_healed(who):
    return not (who.dead or who.left or who.object or who.vehicle) and who.health < who.full_health


def heal(table, who, points):
    if not can_be_healed(who):
        return
    stun = min(points, who.stun)
    wounds = min(points - stun, who.wounds)
    who.stun, who.wounds = who.stun - stun, who.wounds - wounds
    table.expect("healed", who, amount=stun + wounds, health=who.health)
    if who.down and who.health:
        table.expect("revived", who)
        who.down = False
        reveal_the_exposed(table)


def spends_luck(table, who, use):
    """P7: whether a token goes on this. Under an order for it, one must if there is one."""
    (least, most), ordered = table.tokens[who.side], who.orders.luck == use
    coming = table.coming("luck_spent", who)
    if coming is None or coming.use != getattr(Tactics, f"LUCK_{use.upper()}"):
        assert not (ordered and least), f"expected a token for {use} on {who}"
        table.tokens[who.side] = (least, 0 if ordered else most)
        return False
    assert most > 0
    assert ordered or who.orders.luck == "judged"
    table.tokens[who.side] = (max(0, least - 1), most - 1)
    who.sums["luck_spent"] += 1
    return True


def heal_by_luck(table):
    fallen, table.fallen = table.fallen, []
    for who in sorted(set(fallen), key=lambda body: body.index):
        if who.down and can_be_healed(who) and spends_luck(table, who, "heal"):
            table.expect("luck_spent", who)
            heal(table, who, amount(table, who, "healing", "2d6"))
