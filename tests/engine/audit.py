"""A referee that follows a replay by the written rules, and shares no code with the kernel."""

from collections import Counter
from types import SimpleNamespace

from fracas.v1.replay_pb2 import ItemRef
from fracas.v1.rules_pb2 import RULESET_FLARE_FALL

UNLIMITED = float("inf")


def left(message, field):
    return getattr(message, field) if message.HasField(field) else UNLIMITED


class Referee:
    def __init__(self, scenario):
        def switch(name, default):
            return getattr(scenario.house_rules, name) if scenario.house_rules.HasField(name) else default

        gear = scenario.rules != RULESET_FLARE_FALL
        self.sacrifices, self.wear = switch("armour_sacrifice", gear), switch("wear", gear)
        self.base_ap, self.cap, self.round_limit = (
            switch("base_ap", 10),
            switch("bonus_ap_cap", 5),
            scenario.round_limit,
        )
        self.members = [member for side in scenario.sides for member in side.members for _ in range(member.count or 1)]
        self.place, self.round, self.actor = -1, 1, None

    def follow(self, events):
        """Returns each combatant as it ended, with what it did in `sums`."""
        for event in events:
            kind = event.WhichOneof("kind")
            who = self.bodies[event.combatant.index] if event.HasField("combatant") else None
            getattr(self, kind)(who, getattr(event, kind))
            assert event.round == self.round <= self.round_limit
        assert kind == "fight_ended"
        return self.bodies

    def standing_sides(self):
        return {body.side for body in self.bodies if body.health}

    def fight_started(self, _, start):
        self.order, self.bodies = start.order, []
        for member, combatant in zip(self.members, start.combatants, strict=True):
            durability = {n: left(weapon, "durability") for n, weapon in enumerate(member.weapons.items)}
            for item in "armour", "shield":
                durability[item] = left(getattr(member, item), "durability") if member.HasField(item) else 0
            body = SimpleNamespace(member=member, side=combatant.side, x=combatant.at.x, y=combatant.at.y, bonus=0)
            body.health, body.threshold, body.durability = combatant.health, combatant.threshold, durability
            body.bullets, body.shots = (
                left(member, "bullets"),
                [left(weapon, "shots") for weapon in member.weapons.items],
            )
            body.used, body.sums, body.carried = set(), Counter(), 0
            self.bodies.append(body)
        xs, ys = [body.x for body in self.bodies], [body.y for body in self.bodies]
        self.field = range(min(xs) - 12, max(xs) + 13), range(min(ys) - 12, max(ys) + 13)

    def turn_started(self, who, turn):
        assert len(self.standing_sides()) > 1
        while True:
            self.place += 1
            if self.bodies[self.order[self.place % len(self.order)]].health:
                break
        assert who is self.bodies[self.order[self.place % len(self.order)]]
        self.round, self.actor, self.ap = 1 + self.place // len(self.order), who, turn.ap
        assert turn.ap == max(0, self.base_ap + who.member.attributes.speed + who.bonus)
        for body in self.bodies:
            body.carried = 0

    def pay(self, who, ap):
        assert who is self.actor
        assert 0 < ap <= self.ap
        self.ap -= ap
        who.sums["ap_used"] += ap

    def moved(self, who, move):
        self.pay(who, move.ap)
        assert max(abs(move.to.x - who.x), abs(move.to.y - who.y)) == move.metres == move.ap
        who.x, who.y = move.to.x, move.to.y
        assert who.x in self.field[0]
        assert who.y in self.field[1]

    def usable(self, who, slot):
        weapon = who.member.weapons.items[slot]
        ammunition = who.shots[slot] if weapon.HasField("shots") else who.bullets
        return who.durability[slot] > 0 and (not weapon.HasField("range") or ammunition > 0)

    def attacked(self, who, attack):
        self.pay(who, attack.ap)
        self.target, reach, slot = self.bodies[attack.target.index], max(1, int(who.member.size)), attack.weapon.index
        assert self.target.health
        assert self.target.side != who.side
        if attack.weapon.kind == ItemRef.KIND_FISTS:
            assert not any(self.usable(who, slot) for slot in range(len(who.shots)))
            self.melee, self.advantage = True, 0
            assert attack.ap == 3
        else:
            weapon = who.member.weapons.items[slot]
            assert self.usable(who, slot)
            assert attack.ap == (weapon.ap or 4)
            who.used.add(slot)
            self.melee, self.advantage = not weapon.HasField("range"), weapon.advantage
            if self.melee:
                reach = max(1, weapon.reach) if weapon.HasField("reach") else reach
            elif weapon.HasField("shots"):
                reach, who.shots[slot] = weapon.range, who.shots[slot] - 1
                who.sums["shots_spent"] += 1
            else:
                reach, who.bullets = weapon.range, who.bullets - 1
                who.sums["bullets_spent"] += 1
        assert max(abs(self.target.x - who.x), abs(self.target.y - who.y)) <= reach
        self.read_rolls(attack.damage)

    def read_rolls(self, rolls):
        assert len(rolls) == 1 + min(2, abs(self.advantage))
        for roll in rolls:
            assert all(1 <= die.face <= die.faces and (die.face == die.faces or not die.exploded) for die in roll.dice)
            assert roll.total == roll.bonus + sum(-die.face if die.subtracted else die.face for die in roll.dice)
        (kept,) = (roll.total for roll in rolls if roll.kept)
        assert kept == (max if self.advantage > 0 else min)(roll.total for roll in rolls)
        armour = self.target.member.armour.reduction if self.target.durability["armour"] else 0
        shield = self.sacrifices and self.melee and self.target.durability["shield"] > 0
        self.damage = max(0, kept - armour - shield)

    def give_up(self, who, item, points, *, sacrificed=True):
        assert self.sacrifices if sacrificed else self.wear
        assert 0 < points <= who.durability[item] < UNLIMITED
        who.durability[item] -= points
        who.sums[f"{item if isinstance(item, str) else 'weapons'}_lost"] += points
        who.sums["items_broken"] += who.durability[item] == 0

    def weapon_sacrificed(self, who, sacrifice):
        assert self.melee
        self.give_up(who, sacrifice.weapon.index, who.durability[sacrifice.weapon.index])
        self.read_rolls(sacrifice.damage)

    def shield_sacrificed(self, who, sacrifice):
        assert self.melee
        assert sacrifice.blocked == self.damage > 0
        self.give_up(who, "shield", who.durability["shield"])
        self.damage = 0

    def armour_sacrificed(self, who, sacrifice):
        self.give_up(who, "armour", sacrifice.points)
        self.damage -= sacrifice.points

    def damaged(self, who, hit):
        assert who is self.target
        assert hit.damage == self.damage >= 0
        crossed, who.carried = divmod(who.carried + hit.damage, who.threshold)
        assert hit.health_lost == min(crossed, who.health)
        who.health -= hit.health_lost
        assert (hit.health, hit.carried) == (who.health, who.carried)
        who.used |= {"armour", "shield"}
        who.sums.update(damage_taken=hit.damage, health_lost=hit.health_lost)
        self.actor.sums["damage_dealt"] += hit.damage

    def downed(self, who, _):
        assert who.health == 0
        who.sums["down"] += 1

    def turn_ended(self, who, end):
        who.bonus = min(self.ap, self.cap)
        assert (end.ap_banked, end.ap_wasted) == (who.bonus, self.ap - who.bonus)
        who.sums.update(ap_banked=end.ap_banked, ap_wasted=end.ap_wasted)

    def wear_rolled(self, who, wear):
        item = wear.item.index if wear.item.kind == ItemRef.KIND_WEAPON else wear.item.name
        who.used.remove(item)
        if wear.die.face == 1:
            self.give_up(who, item, 1, sacrificed=False)
        assert wear.durability == who.durability[item]

    def fight_ended(self, _, end):
        assert list(end.health) == [body.health for body in self.bodies]
        assert self.standing_sides() == {end.winner} if end.HasField("winner") else self.round == self.round_limit
        for body in self.bodies:
            assert body.sums["down"] == (body.health == 0)
            assert not self.wear or not any(0 < body.durability[item] < UNLIMITED for item in body.used)
