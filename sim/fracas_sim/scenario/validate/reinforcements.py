"""Validates the members who arrive late or are summoned, and the abilities that summon them (N6)."""

from fracas.v1.scenario_pb2 import Member, Side
from fracas_sim.errors import Problems, quote
from fracas_sim.formats import scalars
from fracas_sim.scenario.bestiary import summons
from fracas_sim.scenario.resolve import defaults


def validate_arrival(member: Member, path: str, problems: Problems) -> None:
    is_late, is_summoned = member.arrives > 1, member.HasField("summoned_by")
    if defaults.is_object(member) and (is_late or is_summoned):
        field = "summoned_by" if is_summoned else "arrives"
        problems.add_error(f"{path}.{field}", "an object can neither arrive nor be summoned")
    elif member.HasField("arrives") and is_summoned:
        problems.add_error(f"{path}.arrives", "give arrives or summoned_by, and not both")
    elif is_summoned and not scalars.fold(member.summoned_by):
        problems.add_error(f"{path}.summoned_by", "give the name of the ability that summons it")


def validate_summons(side: Side, path: str, problems: Problems) -> None:
    """Skipped if a `from` has failed, since that entry may have held what is missing."""
    if any(part.HasField("base") for m in side.members for part in (m, *m.abilities.items, *m.weapons.items)):
        return
    known = {summoner.key: summoner.name for summoner in summons.summoners_among(side.members)}
    keys, misses = set(map(summons.key_of, side.members)), 0
    for number, member in enumerate(side.members):
        if member.HasField("summoned_by") and summons.key_of(member) not in known:
            misses += 1
            cause = f"no ability of this side that has a summon is named {quote(member.summoned_by)}"
            closest = misses <= scalars.MAX_HINTS and scalars.closest_match(member.summoned_by, known.values())
            hint = f"; did you mean {quote(closest)}?" if closest else ""
            problems.add_error(f"{path}.members[{number}].summoned_by", cause + hint)
    for number, member in enumerate(side.members if not misses else ()):
        for summoner in summons.summoners_of(member):
            if summoner.key not in keys and not summoner.ability.summon.HasField("base"):
                advice = f"give the summon a from, or list members with summoned_by: {quote(summoner.name)}"
                inner = f"{path}.members[{number}]{summoner.path_suffix}.summon"
                problems.add_error(inner, f"there is nobody to summon; {advice}")
