"""The released way of walking down from one object, on top of rules/waits/root_causes.py."""

from typing import NamedTuple

from webhook.model.objects import FluxObject
from webhook.rules.waits.causes import Cause
from webhook.rules.waits.direct_causes import DirectCauses
from webhook.rules.waits.needs import Goal, Milestone, Need, Via
from webhook.rules.waits.root_causes import WaitDiagnosis
from webhook.rules.waits.waiting import WaitContext


class Blocker(NamedTuple):
    path: tuple[str, ...]
    cause: Cause


class Walk(NamedTuple):
    blockers: list[Blocker]
    visited: list[FluxObject]


def walk(start: FluxObject, view: WaitContext) -> Walk:
    diagnosis = WaitDiagnosis(view, [start]).run()
    blockers = [
        Blocker((start.ref, *(need.goal.target.ref for need in diagnosis.way(root)[1])), root.cause)
        for root in diagnosis.causes
    ]
    targets = dict.fromkeys((start.target, *(need.goal.target for need in diagnosis.unmet_needs())))
    return Walk(blockers, [obj for target in targets if (obj := view.world.find(target))])


def diagnose(obj: FluxObject, view: WaitContext) -> tuple[list[Cause], list[str]]:
    direct_causes = DirectCauses(view)
    found = [
        item
        for stage in (Milestone.APPLIED, Milestone.READY)
        for item in direct_causes.of(Goal(obj.target, stage))
    ]
    held_by = [
        item.goal.target.ref for item in found if isinstance(item, Need) and item.via is Via.DEPENDENCY
    ]
    return [item for item in found if isinstance(item, Cause)], held_by
