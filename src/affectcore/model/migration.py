"""Older model files, rewritten in the current format as they are read."""

from typing import Any

import numpy as np
import pandas as pd

from affectcore.model.intervals import conformal_quantile
from affectcore.words.languages import language_code

State = dict[str, Any]
_NO_SIGNATURES = np.empty((0, 6), np.float32)


def _frame(table: State) -> pd.DataFrame:
    return pd.DataFrame(table["values"], table["words"], table["columns"])


def _estimators(parts: list[State]) -> list[State]:
    for part in parts:
        for process in part["fitted"].get("processes_", []):
            process["densities"] = process.pop("closeness")
            process["posterior_variances"] = process.pop("doubt")
            process["relevance"] = np.ones(len(process["mean"]))
    return [{"columns": p["norms"], "fitted": p["settings"] | p["fitted"]} for p in parts]


def _joiner(features: State) -> State:
    mean = factor = unique = np.empty(0, np.float32)
    if imputer := features["imputer"]:
        # Its diagonal was raised by 1% or more, so this much can be split off.
        mean, unique = imputer["mean"], 0.005 * imputer["covariance"].diagonal()
        factor = np.linalg.cholesky(imputer["covariance"].astype(float) - np.diag(unique)).T
    scales = {name: features[name] for name in ("centres", "spreads")}
    return scales | {"mean": mean, "factor": factor, "unique": unique}


def _features(old: State) -> State:
    features = old["features"]
    nobody: State = {"spellings": [], "language": None}
    parts = [
        ("vectors", view | {"revision": None, "matches": matches})
        for view, matches in zip(old["views"], old["matches"], strict=True)
    ]
    for name, column in _frame(features["evidence"]).items() if features["evidence"] else []:
        items = nobody | {"spellings": features["evidence"]["words"]}
        parts.append(("evidence", {"name": name, "items": items, "values": column.to_numpy()}))
    for prior in features["priors"]:
        width = sum(len(part["norms"]) for part in prior["estimators"])
        state = {"name": prior["name"], "citation": None, "inputs": prior["views"], "items": nobody}
        state |= {
            "joiner": _joiner(prior["features"]),
            "estimators": _estimators(prior["estimators"]),
        }
        parts.append(
            ("prior", state | {"signatures": _NO_SIGNATURES, "held_out": np.empty((0, width))})
        )
    return {
        "parts": [{"kind": k, "state": state} for k, state in parts],
        "joiner": _joiner(features),
    }


def _held_out(old: State) -> State:
    """The scores are recovered from the intervals, and scaled to give the saved quantile."""
    table = old["held_out"]["values"]
    mean, low, high, human = table.reshape(len(table), -1, 4).transpose(2, 0, 1)
    quantiles = np.array([calibration["quantile"] for calibration in old["calibrations"]])
    error = np.maximum(np.maximum(mean - low, high - mean), 1e-300) / np.maximum(quantiles, 1e-12)
    conformals = []
    for scores, calibration in zip(((human - mean) / error).T, old["calibrations"], strict=True):
        found = conformal_quantile(np.abs(scores[np.isfinite(scores)]), old["level"]) or 1.0
        lowest, highest = calibration["bounds"] if calibration["is_scale"] else (None, None)
        scaled = scores * calibration["quantile"] / found
        conformals.append(
            {"scores": scaled, "shape": "symmetric", "lowest": lowest, "highest": highest}
        )
    arrays = {
        "mean": mean,
        "error": error,
        "offset": 0 * mean,
        "folds": np.arange(len(mean)) % old["folds"],
    }
    return {"held_out": arrays | {"conformals": conformals}, "intervals": np.array([low, high])}


def _from_format_1(old: State) -> State:
    ratings, language, covariates = (
        old["ratings"],
        language_code(old["language"]),
        old["covariates"],
    )
    words, norms = ratings["means"]["words"], ratings["means"]["columns"]
    tables = {n: _frame(ratings[n]).reindex(columns=norms) for n in ("means", "sds", "counts")}
    plain = ("method", "level", "folds", "seed", "decontaminate", "match_spread")
    calibrations = [
        {name: each[name] for name in ("bounds", "centres", "sizes")}
        | {"correction": each["correction"] and each["correction"] | {"logistic": None}}
        for each in old["calibrations"]
    ]
    table = (
        covariates["table"]
        if covariates
        else {"words": [], "columns": [], "values": np.empty((0, 0))}
    )
    return _held_out(old) | {
        "settings": {name: old[name] for name in plain} | {"language": language},
        "ratings": ratings
        | {name: frame.to_numpy(float) for name, frame in tables.items()}
        | {"words": words, "norms": norms, "language": ratings["language"] or language},
        "features": _features(old),
        "covariates": {
            "is_used": old["decontaminate"],
            "items": {"spellings": table["words"], "language": None},
            "names": table["columns"],
            "table": table["values"],
            "guesses": covariates["guesses"] if covariates else np.empty((4, 0)),
        },
        "predictor": {
            "estimators": _estimators(old["estimators"]),
            "difficulty": old["difficulty"],
            "calibrations": calibrations,
            "lacking": old["lacking_variances"],
        },
        "novelty": None,
        "found": pd.Index(old["held_out"]["words"]).get_indexer(words) >= 0,
        "signatures": _NO_SIGNATURES,
    }


def migrated(content: State) -> State:
    return _from_format_1(content) if content["version"] == 1 else content
