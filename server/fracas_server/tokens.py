"""Bearer tokens and their owners. Only digests are kept, and no error message quotes any part of a token."""

import hashlib
import re

from fracas_sim.errors import invalid_input

MIN_LENGTH = 16

_ENTRY = re.compile(r"(?:([\w.@-]{1,64})(?:\s*:\s*|\s+))?(?P<quote>['\"]?)(?P<token>[A-Za-z0-9._~+/-]+=*)(?P=quote)")


class Tokens:
    def __init__(self, text: str) -> None:
        """Entries are `NAME: TOKEN` or a bare token, between commas or on lines. Raises `InvalidInput`."""
        self._owners: dict[bytes, str] = {}
        for number, line in enumerate(text.splitlines(), 1):
            for entry in filter(None, map(str.strip, re.split(r"(?:^|\s)#", line)[0].split(","))):
                self._add(entry, number)
        if not self._owners:
            raise invalid_input("there are no tokens in it")

    def owner_of(self, authorization: str) -> str | None:
        """Looking up a digest, and not the token, prevents timing attacks."""
        scheme, _, token = authorization.strip().partition(" ")
        return self._owners.get(_digest(token.strip())) if scheme.lower() == "bearer" else None

    def _add(self, entry: str, line: int) -> None:
        if (parts := _ENTRY.fullmatch(entry)) is None:
            raise invalid_input("write NAME: TOKEN, with only letters, digits and ._~+/- in the token", line=line)
        if len(parts["token"]) < MIN_LENGTH:
            raise invalid_input(f"a token needs at least {MIN_LENGTH} characters; try: openssl rand -hex 20", line=line)
        if len(parts[1] or "") >= MIN_LENGTH and ":" not in entry:  # The first would be logged as the second's name.
            raise invalid_input("put a comma between two tokens, or a colon after a name", line=line)
        digest = _digest(parts["token"])
        owner = parts[1] or f"#{digest.hex()[:12]}"
        if self._owners.setdefault(digest, owner) != owner:
            raise invalid_input("this token already belongs to another name", line=line)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()
