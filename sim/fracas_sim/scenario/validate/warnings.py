"""Warnings about a valid scenario that may not do what its author meant."""

import functools
import itertools
import re
from collections.abc import Container, Mapping, Sequence

from google.protobuf.message import Message

from fracas.v1.abilities_pb2 import Ability
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Attributes, Ground, Member, Scenario, Side, Weapon
from fracas.v1.tactics_pb2 import Tactics
from fracas_sim import rulesets
from fracas_sim.errors import Problems, join_path, quote
from fracas_sim.formats import dice_notation, scalars
from fracas_sim.scenario.resolve import abilities, attributes, crafting, defaults, roster
from fracas_sim.scenario.resolve.checks import SYSTEMS
from fracas_sim.scenario.resolve.scenario_index import ScenarioIndex

SLOW_FIGHTS = (
    "with this many lookahead players, combatants and rollouts, one fight may take seconds or minutes, and a time "
    "budget waits for the first; lower rollouts, or give lookahead to fewer"
)
NEVER_READ = "is never read"  # A study of weights counts the warnings that contain this.

_BENEFITS = ("heal", "grant_ap", "grant_actions")
_LOW_SCORE, _HIGH_MODIFIER, _HIGH_SPEED = 4, 8, 20
_UNREAD_HINTS = {
    "Member.move": "; for the metres of a move, write speed",
    "Member.speed": "; for the metres of a move, write move",
}
_RANGED_NAME = re.compile(
    r"(?:gun|\b(?:rifle|pistol|revolver|carbine|musket|blunderbuss|smg|cannon|blaster|launcher|sling|slingshot|"
    r"(?:cross|long|short)?bow))s?[\W\d]*(?:\(.*)?$",
    re.IGNORECASE,
)
_MIN_ROLLOUTS = 10  # Every candidate gets one, however few are asked for.
_SLOW_SEARCH_COST = 40_000_000  # Total rollouts times combatants squared. Measured: 2 or 3 seconds a fight.


def warn_of_likely_mistakes(
    scenario: Scenario, index: ScenarioIndex, rules: HouseRules, examined: Mapping[str, Member], problems: Problems
) -> None:
    """Members that are not among the `examined`, by their path, are known to have nothing wrong in themselves."""
    members = index.members
    has_actions = any(member.HasField("actions") for _path, _side, member in members)
    skipped = {path for path, _side, _member in members} - examined.keys()
    warn_of_unread(scenario, rules, problems, has_actions=has_actions, skipped=skipped)
    warn_of_target_words(rules, problems)
    if scenario.progress.order and scenario.HasField("first"):
        problems.warn("first", f"first {NEVER_READ}, because progress gives the order")
    for number, ground in enumerate(scenario.ground):
        if ground.kind == Ground.KIND_DIFFICULT:
            why = "on difficult ground, which takes no check"
            warn_if_set(ground, "difficulty", why, f"ground[{number}]", problems)
        if ground.kind != Ground.KIND_COVER:
            warn_if_set(ground, "grade", "unless the ground is cover", f"ground[{number}]", problems)
    for k, side in enumerate(scenario.sides):
        _warn_of_side(side, scenario, f"sides[{k}]", problems)
    for path, member in examined.items():
        problems.cancel.check()
        warn_of_member(member, scenario, rules, path, problems)
    for path, one in index.abilities:
        _warn_of_ability(one.ability, path, problems)
    _warn_of_slow_lookahead(scenario, index, problems)


def warn_of_unread(
    message: Message, rules: HouseRules, problems: Problems, *, has_actions: bool = False, skipped: Container[str] = ()
) -> None:
    """`has_actions` is whether any member has actions in place of AP. The items at the `skipped` paths are left out."""
    _warn_of_unread(message, "", _unread_fields(rules.SerializeToString(), has_actions), skipped, problems)


def warn_of_target_words(rules: HouseRules, problems: Problems) -> None:
    """Dallaire's words (D1) stand for the same numbers under any rolls, and suit only 3d6."""
    if not problems.target_words:
        return
    rolls = scalars.enum_word(HouseRules.Rolls.DESCRIPTOR, rules.rolls)
    usual = f"under rolls: {rolls} the usual number is {SYSTEMS[rules.rolls].difficulty}"
    for path, word in problems.target_words.items():
        is_unread = rules.rolls == HouseRules.ROLLS_D12 and path.endswith(".defence")  # That has its own warning.
        if rules.rolls != HouseRules.ROLLS_THREE_D6 and not is_unread:
            number = scalars.parse_target_number(word)
            problems.warn(path, f"{quote(word)} is Dallaire's word for {number} on 3d6; {usual}")


def warn_of_odd_attributes(member: Member, rules: HouseRules, path: str, problems: Problems) -> None:
    """A very low score is most likely a modifier, typed in its place (P1), and a very high modifier a score."""
    has_modifiers = rules.rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_THREE_D6) and member.HasField("attributes")
    for name in attributes.NAMES[rules.rolls] if has_modifiers else ():
        if name != "speed" and (modifier := attributes.modifier(member, name, rules)) >= _HIGH_MODIFIER:
            read = f"{modifier} is read as a modifier of {modifier:+}, and not as a score; an average one is 0"
            problems.warn(f"{path}.attributes.{name}", read)
    if rulesets.has_ap(rules) and (speed := attributes.speed(member, rules)) >= _HIGH_SPEED:
        problems.warn(f"{path}.speed", f"{speed} is read as {speed} more AP a turn, and not as a distance; 0 is usual")
    for name in attributes.NAMES[rules.rolls] if rules.rolls == HouseRules.ROLLS_D20 else ():
        if (score := attributes.score(member, name)) <= _LOW_SCORE:
            read = f"{score} is read as a score, whose modifier is {score - attributes.AVERAGE_SCORE}"
            advice = f"for a modifier of {score:+}, write {score + attributes.AVERAGE_SCORE}"
            problems.warn(f"{path}.attributes.{name}", f"{read}; {advice}")
    if rules.rolls != HouseRules.ROLLS_D12 and (bonus := member.armour.defence) >= _HIGH_MODIFIER:
        read = f"{bonus} is added to its wearer's defence, and does not replace it"
        problems.warn(f"{path}.armour.defence", f"{read}; for armour that sets defence, give the difference")


@functools.lru_cache(maxsize=64)
def _unread_fields(switches: bytes, has_actions: bool) -> set[str]:
    rules = HouseRules.FromString(switches)
    rolls, harm, has_ap = rules.rolls, rules.harm, rulesets.has_ap(rules)
    by_speed = rules.order in (HouseRules.ORDER_SPEED, HouseRules.ORDER_SPEED_THEN_RANDOM)
    read_only_if = [
        (has_ap, "HouseRules.base_ap HouseRules.bonus_ap_cap MemberState.bonus_ap Weapon.ap Objective.ap"),
        (has_ap, "Ability.ap Ability.grant_ap Weapon.reload MemberState.ap_owed"),
        (has_actions or not has_ap, "Ability.actions Ability.grant_actions"),
        (rules.turn != HouseRules.TURN_MOVE_AND_ACTION, "Member.move"),
        (rules.turn == HouseRules.TURN_TWO_ACTIONS, "MemberState.dodging"),
        (rules.turn != HouseRules.TURN_TWO_ACTIONS, "Member.speed"),
        (rolls == HouseRules.ROLLS_D12, "Tactics.push_luck MemberState.soaked"),
        (rolls != HouseRules.ROLLS_D12, "Member.defence Weapon.skill Armour.defence"),
        (rolls == HouseRules.ROLLS_THREE_D6, "HouseRules.ties_hit HouseRules.deadly_criticals"),
        (rolls == HouseRules.ROLLS_THREE_D6, "Tactics.stunt MemberState.guard"),
        (rolls == HouseRules.ROLLS_D20, "Weapon.against"),
        (rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_D20), "Weapon.advantage Check.advantage Condition.advantage"),
        (rolls in (HouseRules.ROLLS_D12, HouseRules.ROLLS_D20), "Condition.attackers_advantage AttackChange.advantage"),
        (harm == HouseRules.HARM_THRESHOLD, "Armour.threshold Condition.threshold"),
        (harm == HouseRules.HARM_THRESHOLD, "Member.threshold MemberState.carried Tactics.armour_per_health"),
        (harm == HouseRules.HARM_HEALTH_AND_GRIT, "Member.grit Tactics.recover"),
        (harm == HouseRules.HARM_STUN_AND_WOUNDS, "Weapon.harm Ability.harm"),
        (harm == HouseRules.HARM_STUN_AND_WOUNDS, "MemberState.stun MemberState.wounds MemberState.shock"),
        (rules.armour_sacrifice, "Member.shield Tactics.armour_per_health"),
        (rules.armour_sacrifice, "Tactics.sacrifice_armour Tactics.sacrifice_shield Tactics.sacrifice_weapon"),
        (rules.armour_sacrifice or rules.wear, "Armour.durability"),
        (rules.luck_pool, "Side.missions Side.luck_tokens Side.luck_spent Tactics.luck"),
    ]
    read = {*attributes.NAMES[rolls], *["speed"] * (has_ap or by_speed)}
    others = {f"Attributes.{field.name}" for field in Attributes.DESCRIPTOR.fields if field.name not in read}
    return others | {key for is_read, keys in read_only_if if not is_read for key in keys.split()}


def _warn_of_unread(message: Message, path: str, unread: set[str], skipped: Container[str], problems: Problems) -> None:
    kind = type(message).__name__
    for field, value in message.ListFields():
        if (key := f"{kind}.{(name := field.name)}") in unread and not (name == "durability" and value == 0):
            hint = _UNREAD_HINTS.get(key, "")
            problems.warn(join_path(path, name), f"{name} {NEVER_READ} under the rules in force{hint}")
        elif field.message_type is not None and field.is_repeated:
            problems.cancel.check()
            list_path = join_path(path, name)
            for number, item in enumerate(value[:]):
                if (inner := f"{list_path}[{number}]") not in skipped:
                    _warn_of_unread(item, inner, unread, skipped, problems)
        elif field.message_type is not None:
            _warn_of_unread(value, join_path(path, name), unread, skipped, problems)


def warn_if_set(message: Message, names: str, why: str, path: str, problems: Problems) -> None:
    for name in filter(message.HasField, names.split()):
        problems.warn(f"{path}.{name}", f"{name} {NEVER_READ} {why}")


def _warn_of_tactics(tactics: Tactics, path: str, problems: Problems) -> None:
    style = defaults.style(tactics)
    if style != Tactics.STYLE_LOOKAHEAD:
        warn_if_set(tactics, "rollouts", "unless the style is lookahead", path, problems)
    if style != Tactics.STYLE_SCRIPT and tactics.script:
        problems.warn(f"{path}.script", f"script {NEVER_READ} unless the style is script")


def _warn_of_slow_lookahead(scenario: Scenario, index: ScenarioIndex, problems: Problems) -> None:
    """In a rollout everyone evaluates everyone else. The warning goes on the tactics with the most rollouts."""
    rollouts = dict[str, int]()
    for path, side, member in index.members:
        is_own = member.HasField("tactics")
        tactics = member.tactics if is_own else side.tactics
        if tactics.style == Tactics.STYLE_LOOKAHEAD and not defaults.is_object(member):
            each = max(_MIN_ROLLOUTS, defaults.with_default_orders(tactics).rollouts)
            owner = path if is_own else path.partition(".")[0]
            rollouts[owner] = rollouts.get(owner, 0) + each * max(1, member.count)
    if rollouts and sum(rollouts.values()) * roster.count_combatants(scenario) ** 2 > _SLOW_SEARCH_COST:
        problems.warn(f"{max(rollouts, key=rollouts.__getitem__)}.tactics", SLOW_FIGHTS)


def _warn_of_side(side: Side, scenario: Scenario, path: str, problems: Problems) -> None:
    _warn_of_tactics(side.tactics, f"{path}.tactics", problems)
    _warn_of_nameless(side.members[:], f"{path}.members", problems)
    fighters = [m for m in side.members if not defaults.is_object(m)] if side.tactics.script or side.objectives else []
    if side.tactics.script and all(member.HasField("tactics") for member in fighters):
        problems.warn(f"{path}.tactics.script", "nobody follows this script, because each member has its own tactics")
    if side.HasField("missions") and side.HasField("luck_tokens"):
        problems.warn(f"{path}.missions", f"missions {NEVER_READ}, because luck_tokens gives the number")
    if side.HasField("luck_tokens") or not side.HasField("missions"):
        warn_if_set(
            side, "luck_spent", "unless missions gives the pool, since luck_tokens is what is left", path, problems
        )
    for number, objective in enumerate(side.objectives):
        inner = f"{path}.objectives[{number}]"
        if objective.rounds > defaults.round_limit(scenario):
            problems.warn(f"{inner}.rounds", f"this is past the round limit of {defaults.round_limit(scenario)}")
        if objective.rounds:
            warn_if_set(objective, "at test ap setback done", "when the objective is to survive", inner, problems)
        styles = {defaults.tactics_of(side, member).style for member in fighters}
        if not objective.rounds and styles == {Tactics.STYLE_SIMPLE}:
            problems.warn(inner, "nobody will work on this task, because the simple style only fights")


def warn_of_member(member: Member, scenario: Scenario, rules: HouseRules, path: str, problems: Problems) -> None:
    _warn_of_tactics(member.tactics, f"{path}.tactics", problems)
    warn_of_odd_attributes(member, rules, path, problems)
    _warn_of_nameless(member.weapons.items, f"{path}.weapons.items", problems)
    _warn_of_nameless(member.abilities.items, f"{path}.abilities.items", problems)
    _warn_of_missing_range(member, path, problems)
    max_points = _max_points(member, scenario, rules)
    has_ap = not defaults.counts_actions(member, rules)
    unit = "AP" if has_ap else "action" + "s" * (max_points != 1)
    too_costly = f"costs more than the {max_points} {unit} that its owner can ever have"
    for slot, weapon in enumerate(member.weapons.items):
        inner = f"{path}.weapons.items[{slot}]"
        _warn_of_weapon(weapon, member, rules, inner, problems)
        if has_ap and defaults.weapon_ap(weapon) > max_points:
            problems.warn(f"{inner}.ap", f"this weapon {too_costly}")
        elif has_ap and weapon.clip and defaults.reload_cost(weapon, member, rules) > max_points:
            problems.warn(f"{inner}.reload", f"reloading {too_costly}")
        payments = max_points // defaults.attack_cost(weapon, member, rules)
        if 0 < payments < weapon.rate and not rulesets.has_extra_actions(rules):
            reason = f"rate is only a limit, and is more than the {payments} that its owner can pay for in a turn"
            problems.warn(f"{inner}.rate", f"{reason}; for several attacks at once, write attacks: {weapon.rate}")
    for slot, ability in enumerate(member.abilities.items):
        inner = f"{path}.abilities.items[{slot}]"
        if abilities.cost(ability, has_ap) > max_points and not (ability.reaction and ability.attack):
            problems.warn(inner, f"this ability {too_costly}")
        if ability.use == Ability.USE_PRISM and not member.supplies.HasField("energy"):
            problems.warn(inner, "a prism needs energy, and its owner's supplies have none")
    if not member.state.HasField("mutation"):
        warn_if_set(member.state, "mutation_uses", "without a mutation", f"{path}.state", problems)
    for name, item in crafting.items_of(member):
        if crafting.stopped_by_sunlight(item, scenario):
            problems.warn(path, f"{quote(name)} has electronics, so it does not work in sunlight")


def _warn_of_nameless(items: Sequence[Member | Weapon | Ability], path: str, problems: Problems) -> None:
    """A stray dash starts a new item with the keys that follow it."""
    for number, (above, item) in enumerate(itertools.pairwise(items), 1):
        if above.name and not item.name:
            reason = f"this item has no name; if its keys belong to {quote(above.name)}, remove the dash before it"
            problems.warn(f"{path}[{number}]", reason)


def _warn_of_missing_range(member: Member, path: str, problems: Problems) -> None:
    """A weapon seems ranged from its name, or because nothing else could fire its owner's bullets."""
    weapons = member.weapons.items
    has_unused_bullets = member.bullets > 0 and not any(weapon.HasField("range") for weapon in weapons)
    for slot, weapon in enumerate(weapons):
        seems_ranged = _RANGED_NAME.search(weapon.name) or (has_unused_bullets and slot == 0)
        if seems_ranged and not weapon.HasField("range") and not weapon.HasField("reach"):
            name = quote(defaults.weapon_name(weapon, slot))
            reason = f"{name} has no range, so it is a melee weapon and fires nothing"
            problems.warn(f"{path}.weapons.items[{slot}]", f"{reason}; give it a range, or reach: 1 if that is meant")


def _max_points(member: Member, scenario: Scenario, rules: HouseRules) -> int:
    """The most AP or actions in one turn, with all that its own abilities and any mutation could add."""
    owned = [each.ability for each in abilities.owned(member)]
    if defaults.counts_actions(member, rules):
        granted = sum(ability.grant_actions for ability in (*owned, *scenario.chaos.mutations))
        return defaults.points(member, rules) + granted
    bonuses = [ability.grant_ap + max(0, ability.condition.speed) for ability in owned]
    from_mutations = [max(0, mutation.condition.speed) + mutation.grant_ap for mutation in scenario.chaos.mutations]
    ap = defaults.points(member, rules) + sum(bonuses) + max(from_mutations, default=0)
    return max(0, ap + (rules.bonus_ap_cap if ap > 0 else member.state.bonus_ap))


def _warn_of_weapon(weapon: Weapon, owner: Member, rules: HouseRules, path: str, problems: Problems) -> None:
    if weapon.HasField("range") and weapon.HasField("reach"):
        problems.warn(f"{path}.reach", f"reach {NEVER_READ} on a weapon with a range")
    if weapon.HasField("shots") and not weapon.HasField("range"):
        problems.warn(f"{path}.shots", "shots are never spent by a weapon with no range")
    if weapon.HasField("blast") and weapon.blast >= max(weapon.long_range, defaults.weapon_range(weapon, owner)):
        problems.warn(f"{path}.blast", "this blast reaches as far as the weapon does, so it always catches its owner")
    mean, _variance = dice_notation.mean_and_variance(defaults.damage(weapon.damage, rules))
    if mean + defaults.damage_bonus(weapon, owner, rules) < 0:
        problems.warn(f"{path}.damage", "this damage averages less than 0")


def _warn_of_ability(ability: Ability, path: str, problems: Problems) -> None:
    if not abilities.effects(ability) and not ability.crafting:
        problems.warn(path, f"this ability does nothing; give it one of {', '.join(abilities.EFFECTS)}")
    benefit = next((effect for effect in abilities.effects(ability) if effect in _BENEFITS), None)
    if ability.damage and ability.heal:
        drain = "for a life drain, give the heal an ability of its own, with when: hits"
        problems.warn(f"{path}.heal", f"every effect lands on the target, so this heals whoever it damages; {drain}")
    elif benefit and not ability.target and (ability.damage or ability.push or ability.pull or ability.attack):
        message = f"every effect lands on the target, so {benefit} helps an enemy; give a target"
        problems.warn(f"{path}.{benefit}", message)
    if ability.reaction:
        warn_if_set(ability, "actions", "on a reaction, which costs no action", path, problems)
    elif abilities.use(ability) == Ability.USE_PASSIVE:
        warn_if_set(ability, "ap actions", "on a passive ability, which costs nothing", path, problems)
    has_idle_range = ability.HasField("range") and abilities.who(ability) == Ability.WHO_SELF
    if ability.target == Ability.TARGET_SELF and (has_idle_range or ability.HasField("radius")):
        problems.warn(f"{path}.target", "range and radius are never read when the target is self")
