"""Lists the rulesets, their switches, and the bestiaries."""

from google.protobuf.descriptor import FieldDescriptor

from fracas.v1 import rules_pb2
from fracas.v1.rules_pb2 import HouseRules, Ruleset, RulesetInfo, SwitchInfo
from fracas.v1.simulator_pb2 import ListBestiariesRequest, ListBestiariesResponse, ListRulesetsResponse
from fracas_sim import rulesets
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.formats import field_specs, scalars
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.bestiary.inherit import extend_chain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES

_GAMES = {
    rules_pb2.RULESET_WASTELAND: "Flare Fall's fight with Dallaire's gear",
    rules_pb2.RULESET_FLARE_FALL: "Flare Fall, by Trekiros",
    rules_pb2.RULESET_DALLAIRE: "Ryan Dallaire's Core Rules",
    rules_pb2.RULESET_PUNKAPOCALYPTIC: "PunkApocalyptic",
    rules_pb2.RULESET_SERENITY: "Serenity",
}
_SWITCH_DESCRIPTIONS = {
    "turn": "what a combatant may do in a turn",
    "order": "how the turn order is set",
    "rolls": "the dice behind attributes, checks and rolls to hit",
    "harm": "what damage does",
    "exploding_dice": "whether a damage die's top face is rolled again and added",
    "armour_sacrifice": "whether shields count, and gear can be sacrificed",
    "wear": "whether gear may lose durability after the fight",
    "luck_pool": "whether sides can hold luck tokens",
    "base_ap": "the AP in a turn, before Speed and bonus AP",
    "bonus_ap_cap": "the most AP that carry into the next turn",
    "ties_hit": "whether a 3d6 attack that equals the defence hits",
    "deadly_criticals": "whether three 6s kill outright",
    "fixed_damage": "whether damage words stand for flat numbers",
    "blocking": "whether bodies block the way; on a map it is on by default",
    "free_attacks": "whether whoever steps out of an enemy's melee reach is attacked first",
    "long_range": "how far past its range a ranged weapon reaches by default, at a penalty",
}


def list_rulesets() -> ListRulesetsResponse:
    response = ListRulesetsResponse()
    for ruleset, switches in rulesets.PRESETS.items():
        name = scalars.enum_word(Ruleset.DESCRIPTOR, ruleset)
        response.rulesets.append(RulesetInfo(rules=ruleset, name=name, game=_GAMES[ruleset], switches=switches))
    for field in HouseRules.DESCRIPTOR.fields:
        switch = SwitchInfo(name=field.name, decides=_SWITCH_DESCRIPTIONS[field.name])
        if field.enum_type is not None:
            switch.choices.extend(scalars.enum_words(field.enum_type))
        elif field.type == FieldDescriptor.TYPE_BOOL:
            switch.choices.extend(["on", "off"])
        else:
            switch.most = field_specs.range_of(f"HouseRules.{field.name}")[1]
        response.switches.append(switch)
    return response


def list_bestiaries(
    request: ListBestiariesRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> ListBestiariesResponse:
    if request.rules and request.rules not in rulesets.PRESETS:
        raise invalid_input(f"this version does not know the value {request.rules}", "rules")
    chain = extend_chain(request.bestiaries, chain, Problems(cancel))
    return ListBestiariesResponse(bestiaries=[indexed.bestiary for indexed in chain.for_ruleset(request.rules)])
