"""Checks what an action of the menu did, against the rules as the docs give them."""

import math
from collections import Counter
from types import SimpleNamespace

import numpy as np

DIRECTIONS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
AGAINST_ENEMY = {"attack", "grapple", "seize"}
LONG_RANGE_FACTORS = {"flare_fall": math.inf, "punkapocalyptic": 2, "serenity": 2}
WITHOUT_A_ROLL = {"aim", "dodge", "assist", "recover", "reload", "withdraw", "extra_action", "aim_at"}
MOVES = {"step", "long_step", "approach", "to_ground", "to_task", "to_edge"}
MOVES |= {"to_door", "out_of_sight", "to_doorway", "retreat"}


def state(env):
    """The kernel's own record, which the observation has no part in."""
    record, _ = env._core._batch.load(0)
    now, count = record.now, record.setup.count
    people = [
        SimpleNamespace(
            at=np.array([record.positions.x[who], record.positions.y[who]]),
            **{
                name: getattr(record.combatants[who], name)
                for name in ("health", "bonus_ap", "seized", "side", "stride", "aimed_at")
            },
            **{name: getattr(record.extras[who], name) for name in ("held_by", "hidden", "dodging", "grit", "left")},
            ammunition=sum(stock for stock in record.combatants[who].ammunition if stock > 0),
            loaded=list(record.extras[who].loaded),
            spent=record.extras[who].spent_abilities * (record.extras[who].abilities_turn == record.turn.number),
        )
        for who in range(count)
    ]
    turn, actor = record.turn, record.combatants[record.turn.actor]
    left = {"ap": actor.ap_left, "aim": actor.aim, "free_metres": actor.free_metres}
    left |= {name: getattr(turn, name) for name in ("attacks_left", "extra_actions", "safe_metres")}
    progress = {name: getattr(now, name) for name in ("over", "round", "last_attack")}
    progress |= {"done": now.done[:2], "doors": list(record.door_states)}
    return SimpleNamespace(people=people, actor=turn.actor, turn=turn.number, **left, **progress)


def gap(here, there):
    return int(abs(np.subtract(there, here)).max())


def slot(action):
    return int(action.item.split()[-1]) - 1 if action.item[-1].isdigit() else None


def heading(action):
    return tuple(np.sum([DIRECTIONS[word] for word in action.item.split("-")], axis=0).tolist())


def choose_rarest(actions, mask, tried, random, penalties):
    """A legal action, by preference of a kind that has seldom been tried. It is counted in `tried`."""
    legal = np.flatnonzero(mask)
    kinds = Counter(actions[option].kind for option in legal)
    rarest = min(kinds, key=lambda kind: (1 + tried[kind]) * penalties.get(kind, 1) * random.random())
    tried[rarest] += 1
    return random.choice([option for option in legal if actions[option].kind == rarest])


class MenuChecker:
    def __init__(self, scenario, rules):
        self.scenario, self.has_ap = scenario, rules in ("wasteland", "flare_fall")
        self.long_range_factor = LONG_RANGE_FACTORS.get(rules, 1)
        self.members = [m for side in scenario.sides for m in side.members for _ in range(m.count or 1)]
        self.effects = set()  # The kinds that depend on a roll, once they have been seen to work.

    def check(self, action, before, after):
        me, now_me = before.people[before.actor], after.people[before.actor]
        member, kind = self.members[before.actor], action.kind
        if kind in ("end_turn", "flee", "surrender"):
            assert after.over or after.turn > before.turn
            assert now_me.left == ("end_turn", "flee", "surrender").index(kind)
        elif after.turn != before.turn or after.over:
            assert kind not in WITHOUT_A_ROLL, "only harm or a mishap ends a turn unasked"
        elif kind in MOVES:
            self._check_move(action, before, after)
        else:
            assert before.ap - after.ap == self._cost(action, member) <= before.ap
            assert kind == "use" or gap(me.at, now_me.at) == 0
            self._check_action(action, before, after)

    def _cost(self, action, member):
        if action.kind == "use" and action.item != "mutation":
            ability = member.abilities.items[slot(action)]
            if ability.name == "pep pill":
                return 1 - 3 * self.has_ap
        if action.kind == "extra_action":
            return -1
        if not self.has_ap:
            return 1
        if action.kind == "attack":
            return 3 if action.item == "fists" else member.weapons.items[slot(action)].ap or 4
        if action.kind == "reload":
            return member.weapons.items[slot(action)].reload or 5
        return {"assist": 2, "aim_at": 5}.get(action.kind, 4)

    def _reach(self, action, member):
        weapon = None if action.item in ("fists", None) else member.weapons.items[slot(action)]
        return (weapon and (weapon.range or weapon.reach)) or max(1, int(member.size))

    def _long_range(self, action, member):
        weapon = None if action.item == "fists" else member.weapons.items[slot(action)]
        reaches_further = weapon and weapon.range and not weapon.HasField("blast")
        return self._reach(action, member) * (self.long_range_factor if reaches_further else 1)

    def _check_action(self, action, before, after):
        who, member = before.actor, self.members[before.actor]
        me, now_me = before.people[who], after.people[who]
        it, now_it = (state.people[who if action.target is None else action.target] for state in (before, after))
        if action.kind in AGAINST_ENEMY:
            assert (it.side != me.side, it.health > 0, it.hidden) == (True, True, False)
            weapon = action if action.kind == "attack" else SimpleNamespace(item="fists")
            assert gap(me.at, it.at) <= self._long_range(weapon, member)
        match action.kind:
            case "attack":
                weapon = None if action.item == "fists" else member.weapons.items[slot(action)]
                assert after.last_attack == after.round
                assert me.ammunition - now_me.ammunition in ((0, 1) if weapon and weapon.range else (0,))
                if weapon and weapon.clip:
                    assert me.loaded[slot(action)] - 1 == now_me.loaded[slot(action)] >= 0
                worked = now_it.health < it.health
            case "use":
                assert now_me.spent - me.spent == 1 << (16 if action.item == "mutation" else slot(action))
                worked = True
            case "grapple":
                assert it.held_by == -1
                worked = now_it.held_by == who
            case "seize":
                assert now_it.seized - it.seized in (0, 1 << slot(action))
                worked = now_it.seized != it.seized
            case "escape":
                assert me.held_by != -1
                worked = now_me.held_by == -1
            case "hide":
                assert (me.hidden, self._is_in(me.at, 2)) == (False, True)
                worked = now_me.hidden
            case "work":
                assert (action.item, me.side, gap(me.at, (-9, 0)) <= 1) == ("objective 1", 0, True)
                worked = after.done[0] > before.done[0]
            case "reload":
                worked = (
                    me.loaded[slot(action)] < now_me.loaded[slot(action)] == member.weapons.items[slot(action)].clip
                )
                assert worked
                assert now_me.ammunition == me.ammunition
            case "withdraw":
                gained = 3 if self.has_ap else me.stride // 2
                worked = after.free_metres - before.free_metres == gained == after.safe_metres - before.safe_metres
                assert worked
                assert me.held_by == -1
            case certain:
                worked = {
                    "aim": (before.aim, after.aim) == (0, 2),
                    "aim_at": it.side != me.side and it.health > 0 and me.aimed_at != now_me.aimed_at == action.target,
                    "extra_action": after.extra_actions == before.extra_actions + 1,
                    "dodge": now_me.dodging and not me.dodging,
                    "assist": it.side == me.side and now_it.bonus_ap == it.bonus_ap + 1 and gap(me.at, it.at) <= 6,
                    "recover": now_me.grit == me.grit - 1 and now_me.health > me.health,
                }[certain]
                assert worked
        self.effects |= {action.kind} if worked else set()

    def _is_in(self, square, patch):
        ground = self.scenario.ground[patch]
        return ground.min.x <= square[0] <= ground.max.x and ground.min.y <= square[1] <= ground.max.y

    def _check_move(self, action, before, after):
        me, end = before.people[before.actor], after.people[before.actor].at
        way, metres = end - me.at, gap(me.at, end)
        path = [me.at + np.clip(way, -n, n) for n in range(1, metres + 1)]
        assert me.held_by == -1
        assert (after.ap, after.free_metres) < (before.ap, before.free_metres), "a move is never free"
        assert after.safe_metres <= max(0, before.safe_metres - metres)
        ground = self.scenario.ground[1]
        if gap(end, np.clip(end, (ground.min.x, ground.min.y), (ground.max.x, ground.max.y))) <= 1:
            return  # A failed climb may have stopped it.
        paid = metres + sum(self._is_in(square, 0) for square in path)
        assert before.ap - after.ap == math.ceil(max(0, paid - before.free_metres) / max(1, me.stride))
        is_spent = after.free_metres + after.ap * me.stride <= 1 or paid > metres
        if action.kind in ("step", "long_step"):
            assert tuple(np.sign(way)) == heading(action)
            assert metres == 1 or action.kind == "long_step"
        elif action.kind == "to_ground":
            assert self._is_in(end, slot(action)) or is_spent
        elif action.kind != "to_edge":
            goal = (-9, 0) if action.kind == "to_task" else before.people[action.target].at
            within = 1 if action.kind == "to_task" else self._reach(action, self.members[before.actor])
            assert gap(end, goal) == gap(me.at, goal) - metres >= within
            assert gap(end, goal) == within or is_spent
        self.effects.add(action.kind)
