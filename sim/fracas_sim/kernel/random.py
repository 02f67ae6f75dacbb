"""Random bits: the wyrand generator, with a stream of its own for each fight."""

from fracas_sim.kernel.jit import rule
from fracas_sim.kernel.machine import bits, long, wide_product
from fracas_sim.kernel.state import Fight


@rule
def scramble(word: int) -> int:
    """SplitMix64's step, a one-to-one mixing of 64 bits."""
    word = bits(word) + bits(0x9E3779B97F4A7C15)
    word = (word ^ (word >> bits(30))) * bits(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> bits(27))) * bits(0x94D049BB133111EB)
    return word ^ (word >> bits(31))


@rule
def open_stream(fight: Fight) -> None:
    """Hash the seed with the fight's number. Adding them would give neighbouring seeds the same fights."""
    fight.now.stream = scramble(scramble(fight.now.seed) ^ bits(fight.now.number))


@rule
def draw(fight: Fight) -> int:
    """The next 64 bits."""
    stream = fight.now.stream + bits(0xA0761D6478BD642F)
    fight.now.stream = stream
    high, low = wide_product(stream, stream ^ bits(0xE7037ED1A0B428DB))
    return high ^ low


@rule
def take(word: int, choices: int) -> tuple[int, int]:
    """A number below `choices` from random bits, and the bits that are left for another."""
    choice, rest = wide_product(word, bits(choices))
    return long(choice), rest


@rule
def below(fight: Fight, choices: int) -> int:
    """A number from 0 to `choices` - 1, all equally likely."""
    return take(draw(fight), choices)[0]
