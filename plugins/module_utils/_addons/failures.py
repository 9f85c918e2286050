"""What a run says when an apply or a wait has failed: the cause, and the state that it left."""

from __future__ import annotations

from .._base.data import Json
from .._base.errors import SlipwayError, bullet_list
from .._base.masking import scrub, scrub_all
from .results import change
from .undo import Outcome

__all__ = ["rolled_back", "unfinished"]

_FINISH = "Run again to finish the change, or roll back with playbooks/rollback.yml (addons_rollback)."


def unfinished(failure: SlipwayError, reason: str) -> SlipwayError:
    return SlipwayError(f"{failure}\n{reason}", hint=_FINISH, result={"diagnosis": scrub(str(failure))})


def rolled_back(failure: SlipwayError, outcome: Outcome) -> SlipwayError:
    steps = [(name, step) for name, undone in outcome.steps.items() for step in undone]
    retained = sorted({str(step.ref) for _name, step in steps if step.action == "retain"})
    errors = [f"{name}: {text}" for name, texts in outcome.errors.items() for text in texts]
    if errors:
        state = f"The rollback is incomplete:\n{bullet_list(errors)}"
    else:
        state = f"Rolled back: {', '.join(outcome.steps) or 'nothing had been written'}."
    lines = [str(failure), state]
    lines += [f"Retained: {', '.join(retained)}."] if retained else []
    lines += [f"After the rollback: {text}" for text in outcome.unready]
    result: Json = {
        "diagnosis": scrub(str(failure)),
        "changed": bool(errors or retained),
        "rolled_back": not errors,
        "rollback": [change(name, step) for name, step in steps],
        "rollback_errors": scrub_all(errors),
        **({} if errors else {"changes": []}),
    }
    return SlipwayError("\n".join(lines), hint=_FINISH if errors else "", result=result)
