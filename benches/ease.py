"""For how many cases of PLL and OLL `algset --rank ease` has an alg in wide use among its first ten.

Those algs are the ones in `methods/cfop.toml` and in the set's own file, which the ranking never reads.
"""

import json
import re
import tempfile
from pathlib import Path

import harness

METHODS = Path(__file__).parent.parent / "methods"


def plain(alg: str) -> str:
    """With wide turns in one spelling, and without the turns of U and rotations at either end."""
    alg = re.sub(r"\((.*?)\)2", r"\1 \1", alg)
    alg = re.sub(r"[rf]", lambda match: match[0].upper() + "w", alg).replace("2'", "2")
    return re.sub(r"^([Uxy]\S? )+|( [Uxy]\S?)+$", "", " ".join(alg.split()))


def main() -> None:
    options = harness.arguments(__doc__, []).parse_args()
    with tempfile.TemporaryDirectory() as tables:
        for name in ["pll", "oll"]:
            texts = (METHODS / "cfop.toml").read_text() + (METHODS / "sets" / f"{name}.toml").read_text()
            usual = {plain(text.split("//")[0]) for text in re.findall(r'"(.*?)"', texts)}
            command = [options.turnwise, "algset", name, "--rank", "ease", "-n", 10, "--json"]
            run = harness.run(command, tables=tables)
            cases = [json.loads(line) for line in run.stdout.splitlines()]
            found = sum(any(plain(alg["moves"]) in usual for alg in case["algs"]) for case in cases)
            harness.report(name, run.seconds, remark=f"{found} of {len(cases)} cases")


if __name__ == "__main__":
    main()
