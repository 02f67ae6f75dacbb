"""The exact odds of a legal action. They come from its `Situation` alone, so a cached answer is never stale."""

from typing import NamedTuple

from fracas.v1 import abilities_pb2
from fracas.v1.agent_pb2 import ActionOdds
from fracas_sim.exact_odds.checks import check_terms
from fracas_sim.exact_odds.combatants import Combatant, Statistics, read_statistics
from fracas_sim.exact_odds.modifiers import (
    Attack,
    Circumstances,
    HitTerms,
    attack_terms,
    damage_terms,
    read_attack,
    read_damage,
)
from fracas_sim.exact_odds.one_action import HitOdds, chance_of_escape, chance_of_success, hit_odds
from fracas_sim.kernel.model import setup
from fracas_sim.kernel.model.action_kinds import ActionKind
from fracas_sim.kernel.model.menu import Option
from fracas_sim.kernel.model.setup import FISTS, MUTATION, NONE
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.prepare import Encounter
from fracas_sim.scenario.resolve import attributes, checks, defaults
from fracas_sim.scenario.resolve.checks import ResolvedCheck
from fracas_sim.tournaments.agents.situation import Situation, State, Target, hiding_check


class Harm(NamedTuple):
    """What an action may do to its target, whatever that one's health."""

    works: float  # The chance that it comes to `odds` at all.
    odds: HitOdds
    threshold: int

    def write(self, out: ActionOdds, health: int, carried: int) -> None:
        damage, health_lost, down = self.odds.against(health, self.threshold, carried)
        out.damage, out.health_lost, out.down = self.works * damage, self.works * health_lost, self.works * down


class Odds(NamedTuple):
    hit: float
    harm: Harm | None = None


class OddsCalculator:
    """For one scenario. It reads only the parts of the `template` that never change."""

    def __init__(self, encounter: Encounter, template: Fight) -> None:
        self._encounter, self._rules, self._template = encounter, encounter.rules, template
        self._statistics: dict[int, Statistics] = {}
        self._attacks: dict[tuple[int, int], Attack] = {}

    def odds(self, option: Option, situation: Situation) -> Odds | None:
        actor, other = self._combatant(situation.actor.state), self._combatant(situation.target.state)
        if option.kind is ActionKind.ATTACK:
            return self._attack(actor, other, situation, Circumstances(extra_actions=situation.actor.extra_actions))
        if option.kind is ActionKind.USE:
            return self._ability(actor, other, option.slot or 0, situation)
        fight, slot, rolls = self._template, option.slot or 0, self._rules.rolls
        if option.kind is ActionKind.ESCAPE:
            return Odds(chance_of_escape(check_terms(self._check(fight.setup.grapple), actor, other, rolls)))
        if option.kind is ActionKind.HIDE:
            return Odds(self._chance(hiding_check(fight, situation.item), actor, other))
        if option.kind is ActionKind.WORK:
            check = fight.setup.objectives[slot].test
        elif option.kind is ActionKind.OPEN:
            check = fight.map.doors[slot].lock
        else:
            return Odds(self._chance(fight.setup.grapple, actor, other))
        return Odds(self._chance(check, actor, other, situation.actor.extra_actions))

    def _attack(
        self, actor: Combatant, other: Combatant, situation: Situation, given: Circumstances, works: float = 1.0
    ) -> Odds | None:
        """`given` has what depends on whether an ability grants the attack, and `works` is the chance that it does."""
        who, slot, target = situation.actor.state[0], situation.item, situation.target
        if (attack := self._attacks.get((who, slot))) is None:
            member = self._encounter.combatants[who].member
            weapon = defaults.fists(self._rules) if slot == FISTS else member.weapons.items[slot]
            attack = self._attacks[who, slot] = read_attack(weapon, member, self._rules)
        now = Circumstances(
            bonus=given.bonus + situation.actor.aim,
            advantage=given.advantage,
            extra_damage=given.extra_damage,
            is_aimed_at=situation.actor.aimed_at == target.state[0],
            is_long_range=situation.is_long_range,
            cover=target.cover,
            soaked=target.soaked,
            extra_actions=given.extra_actions,
        )
        works *= self._chance(self._template.stat_blocks[who].weapons[slot].test, actor, actor)
        return _harm(attack_terms(attack, actor, other, now, self._rules), target, works)

    def _ability(self, actor: Combatant, other: Combatant, slot: int, situation: Situation) -> Odds | None:
        who, target, rules = situation.actor.state[0], situation.target, self._rules
        if slot == MUTATION:
            number, given = situation.mutation, self._encounter.scenario.chaos.mutations[situation.mutation]
        else:
            number = self._template.stat_blocks[who].first_ability + slot
            given = self._encounter.combatants[who].member.abilities.items[slot]
        ability = self._template.abilities[number]
        works = self._chance(ability.roll, actor, other, situation.actor.extra_actions)
        may_save = ability.save.given and not other.stats.is_object
        save = check_terms(self._check(ability.save), other, actor, rules.rolls) if may_save else None
        hit = works * (1 - chance_of_success(save)) if save else works
        if ability.attack != NONE:
            if ability.modify.ignores_cover:
                situation = situation._replace(target=target._replace(cover=0))
            return self._attack(actor, other, situation, self._change(given, ability), hit)
        if not ability.damage.given:
            return Odds(hit)
        damage, halving_check = read_damage(given, rules, is_melee=ability.melee), save if given.half_on_save else None
        odds = _harm(
            damage_terms(damage, other, rules, halving_check=halving_check), target, works if halving_check else hit
        )
        return odds and Odds(hit, odds.harm)

    def _change(self, given: abilities_pb2.Ability, ability: setup.Ability) -> Circumstances:
        extra = defaults.damage(given.modify.damage, self._rules) if given.modify.damage else None
        return Circumstances(ability.modify.rolls, ability.modify.advantage, extra)

    def _chance(self, check: setup.Check, actor: Combatant, other: Combatant, extra_actions: int = 0) -> float:
        if not check.given:
            return 1.0
        terms = check_terms(self._check(check), actor, other, self._rules.rolls, skill_steps=-extra_actions)
        return chance_of_success(terms)

    def _check(self, check: setup.Check) -> ResolvedCheck:
        names = dict(enumerate(attributes.NAMES[self._rules.rolls]))
        names |= {setup.AVERAGE: attributes.AVERAGE, setup.DEFENCE: checks.DEFENCE[0]}
        rolled, against = (
            tuple(names[slot] for slot in slots if slot != setup.NO_ATTRIBUTE)
            for slots in ((check.first, check.second), (check.against, check.against_second))
        )
        return ResolvedCheck(rolled, check.skill, check.advantage, check.difficulty, against)

    def _combatant(self, state: State) -> Combatant:
        if (stats := self._statistics.get(who := state[0])) is None:
            stats = self._statistics[who] = read_statistics(self._encounter.combatants[who].member, self._rules)
        return Combatant(stats, *state[1:])


def _harm(terms: HitTerms, target: Target, works: float) -> Odds | None:
    odds = hit_odds(terms)
    return odds and Odds(works * odds.hit, Harm(works, odds, target.threshold))
