"""The random number generator: wyrand, with a separate stream for each fight."""

from fracas_sim.kernel.compiler.intrinsics import i64, u64, wide_product
from fracas_sim.kernel.compiler.jit import inline
from fracas_sim.kernel.model.state import Fight


@inline
def splitmix64(word: int) -> int:
    """SplitMix64's step, a one-to-one mixing of 64 bits."""
    word = u64(word) + u64(0x9E3779B97F4A7C15)
    word = (word ^ (word >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> u64(27))) * u64(0x94D049BB133111EB)
    return word ^ (word >> u64(31))


@inline
def seed_rng(fight: Fight) -> None:
    """Hash the seed with the fight's number. Adding them would give neighbouring seeds the same fights."""
    fight.now.rng_state = splitmix64(splitmix64(fight.now.seed) ^ u64(fight.now.number))


@inline
def random_bits(fight: Fight) -> int:
    """The next 64 bits."""
    stream = fight.now.rng_state + u64(0xA0761D6478BD642F)
    fight.now.rng_state = stream
    high, low = wide_product(stream, stream ^ u64(0xE7037ED1A0B428DB))
    return high ^ low


@inline
def extract_below(word: int, choices: int) -> tuple[int, int]:
    """A number below `choices` from a random word, and the remaining bits, from which another can be extracted."""
    choice, rest = wide_product(word, u64(choices))
    return i64(choice), rest


@inline
def random_below(fight: Fight, choices: int) -> int:
    """A number from 0 to `choices` - 1, all equally likely."""
    return extract_below(random_bits(fight), choices)[0]
