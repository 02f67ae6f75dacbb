"""Print the exact answer of a small fight. tests/exact/cases/README.md says what the solver covers."""

import argparse
import sys
from pathlib import Path

from tools.exact import answers
from tools.exact.errors import UnsupportedCase
from tools.exact.parsing.reader import read_case
from tools.exact.solver import solve


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m tools.exact", description=__doc__)
    parser.add_argument("case", type=Path, help="a scenario file, such as tests/exact/cases/NAME.yaml")
    parser.add_argument("--write", action="store_true", help="also store it in the answers.json beside the case")
    flags = parser.parse_args(arguments)
    case, answers_file = flags.case, flags.case.parent / "answers.json"
    try:
        text = case.read_bytes()
        if flags.write and not (case.suffix == ".yaml" and answers_file.is_file()):
            raise UnsupportedCase("--write needs a .yaml file beside an answers.json, as in tests/exact/cases")
        answer = solve(read_case(text))
        if flags.write:
            answers.store(answers_file, case.stem, answer)
    except UnsupportedCase as error:
        print(f"{case}:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except OSError as error:
        print(f"{error.filename or case}: {error.strerror}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    print(answers.format_answers({case.stem: answer}), end="")
    return 0


if __name__ == "__main__":
    sys.exit(main())
