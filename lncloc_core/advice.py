"""A result in words: what it means, how often such a result was right, and what it suggests for a knockdown."""

from collections.abc import Sequence

import pandas as pd

from lncloc_core.models.model import Model
from lncloc_core.tasks import measured_as

NO_SIGNAL = "no clear signal"
KNOCKDOWN_SOURCE = "Lennox and Behlke 2016, Nucleic Acids Research"
_REAGENTS = {"nuclear": "antisense oligo", "cytoplasmic": "siRNA", "in both": "either"}
_WHY = {
    "nuclear": "Nuclear RNAs respond better to antisense oligos than to siRNA",
    "cytoplasmic": "Cytoplasmic RNAs respond better to siRNA than to antisense oligos",
    "in both": "RNAs found in both compartments respond to antisense oligos and to siRNA alike",
}
_SIDES = {"nucleus": "nuclear", "cytoplasm": "cytoplasmic"}


def meaning(model: Model, call: str, confidence: str) -> str:
    """One or two sentences on a call, with the track record of such calls on genes that the model never saw."""
    places = call.replace(";", ", ")
    if confidence == "low":
        said = f"No clear signal: the model leans to {places} but does not know."
        said += " That is not the same as being in both." if advises_knockdown(model) else ""
    else:
        said = f"Predicted: {places}, with {confidence} confidence."
    like = [
        entry
        for entry in model.card.track_record
        if entry["confidence"] == confidence and entry["call"] in (call, "any")
    ]
    if not like or like[0]["genes"] < 10:
        return f"{said} Too few held-out genes had such a result to say how often it is right."
    entry = like[0]
    genes = f"{entry['genes']:,} held-out {'human ' if 'human' in model.card.species else ''}genes with such a result"
    if "nuclear" in entry:
        return (
            f"{said} Of {genes}, {entry['right']:.0%} leaned the way of the call: {entry['nuclear']:.0%} measured "
            f"as nuclear, {entry['in both']:.0%} as in both and {entry['cytoplasmic']:.0%} as cytoplasmic."
        )
    return (
        f"{said} Of {genes}, "
        f"{entry['right']:.0%} {'of the label decisions ' if model.task.kind == 'multi' else ''}were right."
    )


def advises_knockdown(model: Model) -> bool:
    """Whether a model's calls are about nucleus against cytoplasm."""
    return set(model.task.outcomes) == set(_SIDES)


def _side(call: str, confidence: str, index: float | None) -> str:
    """A measurement outranks a prediction, and only a measurement can say "in both"."""
    if index is not None:
        return measured_as(index)
    return _SIDES[call] if confidence in ("medium", "high") else ""


def knockdown(call: str, confidence: str, index: float | None = None) -> str:
    """Which reagent to try first, in a sentence. `index` is the gene's measured mean, if it has one."""
    side = _side(call, confidence, index)
    if not side:
        return "For a knockdown, this result favours neither reagent: try both, or measure the localisation first."
    basis = (
        ""
        if index is None
        else f"lncATLAS measured this gene as {side} (mean index {index:+.1f}), which outranks any prediction. "
    )
    return f"{basis}{_WHY[side]} ({KNOCKDOWN_SOURCE})."


def with_advice(table: pd.DataFrame, measured: pd.DataFrame | None) -> pd.DataFrame:
    """A nucleus-or-cytoplasm prediction table with `measured` (where there are measurements) and `knockdown`
    columns.
    """
    means = {} if measured is None else measured.mean(axis=1).to_dict()
    indices: Sequence[float | None] = [means.get(name) for name in table["id"]]
    sides = map(_side, table["call"].tolist(), table["confidence"].tolist(), indices)
    advised = table.drop(columns="note")
    if means:
        advised["measured"] = ["" if index is None else f"{measured_as(index)} ({index:+.1f})" for index in indices]
    advised["knockdown"] = [
        _REAGENTS.get(side, "unsure" if call else "") for side, call in zip(sides, table["call"].tolist(), strict=True)
    ]
    return advised.assign(note=table["note"])
