"""The table of cases that the command and the server are held to; `tests/cli/cases.rs` describes it."""

import json
from pathlib import Path
from typing import Any

import pytest

import turnwise
import turnwise.fmc

LINES = (Path(__file__).parents[2] / "tests/cli/cases.jsonl").read_text().splitlines()


def has(given: Any, wanted: Any) -> bool:
    if given is None:
        return wanted is None
    if isinstance(wanted, dict):
        return all(has(given.get(key), value) for key, value in wanted.items())
    if isinstance(wanted, list):
        return len(given) == len(wanted) and all(map(has, given, wanted))
    return given == wanted


def alg(verb: str, alg: str, puzzle: str | None = None, from_: Any = None, **options: Any) -> dict[str, Any]:
    value = turnwise.Alg(alg, puzzle, from_=from_)
    result = value.show(**options) if "as_" in options else getattr(value, verb)(**options)
    return {verb: result} if isinstance(result, int) else {"alg": str(result)}


def group(verb: str, puzzle: str | None = None, moves: Any = None, **options: Any) -> dict[str, Any]:
    result = getattr(turnwise.Group(puzzle, moves), verb.replace("-", "_"))(**options)
    match verb:
        case "distances":
            return {verb: [{"count": count} for count in result]}
        case "find-algs":
            return {"algs": [{"length": found.length()} for found in result]}
    return {"order": str(result), "contains": result, "text": result}


def answer(command: str, **options: Any) -> dict[str, Any]:
    """What the package says, as the route's object."""
    match command:
        case "solve":
            return turnwise.solve(**options).as_dict()
        case "check":
            return {key: value or None for key, value in vars(turnwise.check(**options)).items()}
        case "show":
            return {options["as_"]: turnwise.show(**options)}
        case "scramble":
            return {"scrambles": turnwise.scramble(**options)}
        case "fmc":
            return getattr(turnwise.fmc, options.pop("verb"))(**options)
        case "algset":
            sheet = turnwise.algset(options.pop("set"), **options)
            return {"cases": [{"name": case.name, "algs": list(map(vars, case.algs))} for case in sheet]}
    return {"alg": alg, "group": group}[command](**options)


@pytest.mark.parametrize("line", LINES)
def test_the_package_gives_what_the_table_says(line: str) -> None:
    case = json.loads(line)
    options = {f"{key}_" if key in ("as", "from") else key: value for key, value in case["options"].items()}
    if "error" not in case:
        given = answer(case["command"], **options)
        assert has(given, case["answer"]), given
        return
    with pytest.raises(turnwise.Error, match=case["word"]) as caught:
        answer(case["command"], **options)
    assert caught.value.code == case["error"]
