"""LangGraph's filters on values and on namespaces."""

import operator
from collections.abc import Mapping
from typing import Any

from langgraph.store.base import MatchCondition

ORDERS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def meets(value: Mapping[str, Any], filter: Mapping[str, Any]) -> bool:
    return all(_is_like(value.get(name), wanted) for name, wanted in filter.items())


def has_namespace(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    length = len(condition.path)
    part = namespace[:length] if condition.match_type == "prefix" else namespace[len(namespace) - length :]
    pairs = zip(part, condition.path, strict=True)
    return len(namespace) >= length and all(wanted in ("*", label) for label, wanted in pairs)


def _is_like(value: Any, wanted: Any) -> bool:
    match wanted:
        case Mapping() if any(name.startswith("$") for name in wanted):
            return all(_compares(value, name, operand) for name, operand in wanted.items())
        case Mapping():
            return isinstance(value, dict) and meets(value, wanted)
        case list() | tuple():
            return isinstance(value, list) and len(value) == len(wanted) and all(map(_is_like, value, wanted))
    return bool(value == wanted)


def _compares(value: Any, name: str, operand: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == operand) == (name == "$eq")
    if name not in ORDERS:
        raise ValueError(f"Unsupported operator: {name}")
    try:
        return bool(ORDERS[name](float(value), float(operand)))
    except (TypeError, ValueError):
        # Text such as dates is ordered as text, and a missing value has no order.
        return isinstance(value, str) and isinstance(operand, str) and bool(ORDERS[name](value, operand))
