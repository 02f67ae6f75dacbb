"""Hits, gear, health, going down and getting up."""

from fracas.v1.tactics_pb2 import Tactics
from referee.aiming import check_aims, end_aim
from referee.damage_types import NEUTRAL
from referee.defaults import chips
from referee.dice.plot_points import spend_on_damage
from referee.dice.rolls import expect_amount
from referee.terrain.bodies import get_up, release
from referee.terrain.doors import change_door
from referee.terrain.hiding import reveal_exposed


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


def damage_to_down(who):
    return who.health * who.threshold - who.carried


def _armour_points(who, damage):
    order, left = who.orders.sacrifice_armour, who.armour.durability if who.armour.can_break else 0
    if order == "always":
        return min(damage, left)
    if order != "never" and damage >= damage_to_down(who):
        points = damage - damage_to_down(who) + 1
        return points if points <= left else 0
    crossed, over = divmod(who.carried + damage, who.threshold)
    if order == "to_save_health" and who.rules.harm == "threshold" and crossed:
        return over + 1 if over < min(left, who.orders.armour_per_health) else 0
    return 0


def _sacrifice(fight, who, damage, melee):
    """A3 and A4, by the orders of T. Returns the damage left."""
    points, order = _armour_points(who, damage), who.orders.sacrifice_shield
    blocks = order == "always" or (order == "to_survive" and damage - points >= damage_to_down(who))
    if blocks and melee and who.shield.can_break:
        fight.expect("shield_sacrificed", who, blocked=damage)
        lose_durability(who, who.shield, who.shield.durability)
        return 0
    if points:
        lose_durability(who, who.armour, points)
        fight.expect("armour_sacrificed", who, points=points, durability=who.armour.durability)
    return damage - points


def soakable(who, grade):
    """F14: what its cover can still soak in this turn."""
    return max(0, (0, 2, 6, 10)[grade] - who.soaked) if who.rules.rolls == "d12" else 0


def damage_through(who, whole, *, melee, affinity, cover=0):
    """What a hit would deal, before any sacrifice."""
    return max(0, affinity.scale(max(0, whole)) - soakable(who, cover) - reduction(who, melee))


def hit(fight, source, who, rolled, *, melee, affinity, harm="", margin=0, stunt=0, cover=0):
    """A hit lands, and cover, gear and plot points may stop some of it."""
    whole, threshold = affinity.scale(max(0, rolled + margin + stunt)), who.threshold
    stun = (margin + 1) // 2 + {"stun": max(0, rolled), "basic": (max(0, rolled) + 1) // 2}.get(harm, 0)
    soaked = min(whole, soakable(who, cover))
    damage = max(0, whole - soaked - reduction(who, melee))
    facts = {"threshold": threshold, "soaked": soaked, "reduced": whole - soaked - damage, **affinity.facts()}
    who.soaked, who.armour.used, who.shield.used = who.soaked + soaked, True, True
    needed = damage_to_down(who)
    if damage and who.rules.armour_sacrifice and not who.down:
        damage = _sacrifice(fight, who, damage, melee)
    if damage >= needed and not who.down:
        damage = max(0, damage - spend_on_damage(fight, who, damage - needed + 1))
    source.sums["damage_dealt"] += damage
    kills = who.rules.harm == "health_and_grit" and damage >= who.full_health
    crossed, who.carried = divmod(who.carried + damage, threshold)
    _take_damage(
        fight, source, who, damage, crossed, min(affinity.scale(stun), damage), facts, is_hit=True, kills=kills
    )


def deadly_critical(fight, source, who):
    """D6."""
    damage, who.carried, who.armour.used, who.shield.used = damage_to_down(who), 0, True, True
    source.sums["damage_dealt"] += damage
    _take_damage(fight, source, who, damage, who.health, 0, {"threshold": who.threshold, "reduced": 0}, kills=True)


def lose_health(fight, who, rolled, affinity=NEUTRAL):
    """Damage that is not a hit, and comes straight off health."""
    health = affinity.scale(rolled)
    _take_damage(fight, None, who, health, health, 0, {"threshold": who.threshold, "reduced": 0, **affinity.facts()})


def _take_damage(fight, source, who, damage, health, stun, facts, **flags):
    before, tracks = who.health, {"stun": 0, "wounds": 0, "shock": 0}
    if who.rules.harm == "stun_and_wounds":
        tracks |= {"shock" if who.down else "stun": stun, "wounds": damage - stun}
        who.stun += tracks["stun"]
        who.wounds += tracks["wounds"]
        who.shock += tracks["shock"]
    else:
        who.wounds += min(health, before)
    who.sums["damage_taken"] += damage
    if who.health < before:
        fight.last_progress = fight.round
    left = {"health": who.health, "health_lost": before - who.health, "carried": who.carried}
    fight.expect("damaged", who, damage=damage, **facts, **left, **tracks)
    if who.health < before:
        end_aim(fight, who)
    if who.health and 2 * who.health <= who.full_health < 2 * before:
        fight.note_health_event("half_health", who, source)
    resolve_downed(fight, who, source, **flags)


def resolve_downed(fight, who, source=None, *, is_hit=False, kills=False):
    """After a change to its health or its threshold. It goes down if it has no health left."""
    who.carried = min(who.carried, who.threshold - 1)
    if who.rules.harm != "stun_and_wounds":
        who.wounds = max(0, min(who.wounds, who.full_health))
    if who.health == 0 and not who.down:
        fight.expect("downed", who)
        who.down = True
        fight.note_health_event("goes_down", who, source)
        if is_hit or who.orders.luck == "judged":
            fight.awaiting_luck.append(who)
        if who is fight.actor:
            fight.forfeit_ap(who)
        if who is fight.simple_target:
            fight.simple_target = None
        release(fight, who, held_too=True)
        if who.door:
            change_door(fight, who, who.door, "open")
        reveal_exposed(fight)
        check_aims(fight)
    if kills or (who.rules.harm == "health_and_grit" and who.full_health <= 0):
        kill(fight, who)


def kill(fight, who):
    if not who.dead and not who.object:
        fight.expect("killed", who)
        who.dead = True


def can_be_healed(who):
    return not (who.dead or who.left or who.absent or who.object or who.vehicle) and who.health < who.full_health


def heal(fight, who, points):
    if not can_be_healed(who):
        return
    stun = min(points, who.stun)
    wounds = min(points - stun, who.wounds)
    who.stun, who.wounds = who.stun - stun, who.wounds - wounds
    fight.expect("healed", who, amount=stun + wounds, health=who.health)
    if who.down and who.health:
        get_up(fight, who)
        reveal_exposed(fight)


def spends_luck(fight, who, use):
    """P7: whether a token is spent on this use. Under a standing order for it, one must be if any is left."""
    (least, most), ordered = fight.tokens[who.side], who.orders.luck == use
    coming = fight.peek("luck_spent", who)
    if coming is None or coming.use != getattr(Tactics, f"LUCK_{use.upper()}"):
        assert not (ordered and least), f"expected a token for {use} on {who}"
        fight.tokens[who.side] = (least, 0 if ordered else most)
        return False
    assert most > 0
    assert ordered or who.orders.luck == "judged"
    fight.tokens[who.side] = (max(0, least - 1), most - 1)
    who.sums["luck_spent"] += 1
    return True


def heal_by_luck(fight):
    pending, fight.awaiting_luck = fight.awaiting_luck, []
    for who in sorted(set(pending), key=lambda who: who.index):
        if who.down and can_be_healed(who) and spends_luck(fight, who, "heal"):
            fight.expect("luck_spent", who)
            heal(fight, who, expect_amount(fight, who, "healing", "2d6"))
