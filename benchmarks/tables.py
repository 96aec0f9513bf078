"""Writes the result files' figures into the docs: `python -m benchmarks.tables`.

A table stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import re

import pandas as pd

from lncloc_core import load_model
from lncloc_core.evaluation import tabulation
from lncloc_core.evaluation.results import read_result
from lncloc_core.locations import ROOT
from lncloc_core.tasks import DEFAULT_TASK, TASKS

DOCUMENTS = [ROOT / "README.md", *(ROOT / "docs" / f"{name}.md" for name in ("benchmarks", "explanations", "speed"))]

# (task, rows, metric)
_HEADLINES = (
    (DEFAULT_TASK, "Clear-cut genes", "auroc"),
    (DEFAULT_TASK, "Ordinary genes", "auroc"),
    (DEFAULT_TASK, "Published test set", "auroc"),
    ("mrna", "The authors' first fold", "auroc"),
    ("cell-lines", "Ordinary genes", "mean_spearman"),
    ("five-compartments", "Published test set", "accuracy"),
)


def _headlines() -> pd.DataFrame:
    rows = []
    for task, name, metric in _HEADLINES:
        entrants = next(own for own in read_result(task)["sets"] if own["name"] == name)["entrants"]
        figures = {model: own["metrics"].get(metric, [0])[0] for model, own in entrants.items()}
        best = max(figures[model] for model, own in entrants.items() if own["role"] == "baseline")
        models = {
            model: f"{figures[model]:.3f}" if model in figures else "" for model in ("lncloc", "lnclsta", "deeplncrna")
        }
        rows.append(
            {
                "Task": task,
                "Rows": name,
                "Metric": tabulation.METRIC_TITLES[metric],
                **models,
                "Best baseline": f"{best:.3f}",
            }
        )
    return pd.DataFrame(rows)


def _importance() -> pd.DataFrame:
    variants = read_result(DEFAULT_TASK)["importance"]
    cells = {
        name: {group: f"{own['share']:.1%} ({own['features']:,})" for group, own in groups.items()}
        for name, groups in variants.items()
    }
    return pd.DataFrame(cells).T.rename_axis("Model").reset_index()


def _render(name: str) -> str:
    if name in TASKS:
        published = tabulation.published_table(name)
        papers = "" if published.empty else f"\n### Published, not measured here\n\n{tabulation.markdown(published)}"
        return tabulation.result_markdown(read_result(name)) + papers
    if name == "explanations":
        checks = tabulation.trust_tables(read_result(name))
        return "\n".join(f"### {title}\n\n{remark}\n\n{tabulation.markdown(table)}" for title, remark, table in checks)
    tables = {
        "headlines": _headlines,
        "importance": _importance,
        "card": lambda: tabulation.card_table(load_model().card),
        "track-record": lambda: pd.DataFrame(load_model().card.track_record).round(2),
        "well-known": lambda: pd.DataFrame(read_result(DEFAULT_TASK)["well_known"]),
        "paper-motifs": lambda: pd.DataFrame(read_result("motifs")["paper"]),
        "speed": lambda: pd.DataFrame(read_result("speed")["jobs"]),
    }
    return tabulation.markdown(tables[name]())


def refreshed(text: str) -> str:
    """A document with its tables made anew."""
    return re.sub(
        r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)", lambda m: f"{m[1]}{_render(m[2])}{m[3]}", text, flags=re.DOTALL
    )


if __name__ == "__main__":
    for document in DOCUMENTS:
        document.write_text(refreshed(document.read_text(encoding="utf-8")), encoding="utf-8")
