"""Published norms: how to know their files, what their columns mean, and where to get them."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from affectcore._runtime.arrays import Floats
from affectcore._runtime.errors import InputError
from affectcore.ratings.downloads import Download, fetch


class Norm(NamedTuple):
    """A norm's scale, and its columns in the published file."""

    scale: tuple[float, float] | None
    mean: str
    sd: str
    counts: tuple[str, ...] = ()


@dataclass(frozen=True)
class NormSet:
    title: str
    citation: str
    language: str
    norms: Mapping[str, Norm]
    raters: Callable[..., Floats] = np.asarray  # From a norm's count columns to its rater counts.
    footnote: str = ""  # A mark after some words that is no part of them.
    download: Download | None = None
    embedded: Path | None = None


def _springer(article: str, file: str, sha256: str) -> Download:
    host = "https://static-content.springer.com"
    return Download(f"{host}/esm/art%3A10.3758%2F{article}/MediaObjects/{file}", sha256)


def _norms(
    scale: tuple[float, float] | None, patterns: Sequence[str], **codes: str
) -> dict[str, Norm]:
    """Norms whose mean, SD and count columns are named by putting a code into `patterns`."""
    columns = {norm: [pattern.format(code) for pattern in patterns] for norm, code in codes.items()}
    return {
        norm: Norm(scale, mean, sd, tuple(count)) for norm, (mean, sd, *count) in columns.items()
    }


_GLASGOW_COLUMNS = ["{}_M", "{}_SD", "{}_N"]
_MOORS_COLUMNS = ["M {}", "SD {}", "N {}"]

CATALOGUE = {
    "glasgow": NormSet(
        "Glasgow Norms",
        "Scott, G. G., Keitel, A., Becirspahic, M., Yao, B., & Sereno, S. C. (2019). The Glasgow "
        "Norms: Ratings of 5,500 words on nine scales. Behavior Research Methods, 51, 1258-1270.",
        "en",
        _norms((1.0, 9.0), _GLASGOW_COLUMNS, valence="VAL", arousal="AROU", dominance="DOM")
        | _norms(
            (1.0, 7.0),
            _GLASGOW_COLUMNS,
            concreteness="CNC",
            imageability="IMAG",
            familiarity="FAM",
            age_of_acquisition="AOA",
            semantic_size="SIZE",
            gender_association="GEND",
        ),
        embedded=Path(__file__).with_name("data") / "glasgow.csv",
    ),
    "warriner": NormSet(
        "Warriner et al. (2013)",
        "Warriner, A. B., Kuperman, V., & Brysbaert, M. (2013). Norms of valence, arousal, and "
        "dominance for 13,915 English lemmas. Behavior Research Methods, 45, 1191-1207.",
        "en",
        _norms(
            (1.0, 9.0),
            ["{}.Mean.Sum", "{}.SD.Sum", "{}.Rat.Sum"],
            valence="V",
            arousal="A",
            dominance="D",
        ),
        download=_springer(
            "s13428-012-0314-x",
            "13428_2012_314_MOESM1_ESM.zip",
            "5a0db0437ef234219fb899caced5eb3195dbf9f84396637ab4db74c50ca441aa",
        )._replace(member="BRM-emot-submit.csv"),
    ),
    "brysbaert": NormSet(
        "Brysbaert et al. (2014)",
        "Brysbaert, M., Warriner, A. B., & Kuperman, V. (2014). Concreteness ratings for 40 "
        "thousand generally known English word lemmas. Behavior Research Methods, 46, 904-911.",
        "en",
        {"concreteness": Norm((1.0, 5.0), "Conc.M", "Conc.SD", ("Total", "Unknown"))},
        raters=np.subtract,
        download=_springer(
            "s13428-013-0403-5",
            "13428_2013_403_MOESM1_ESM.xlsx",
            "1673ead761e28833a40e82c0d20f10782955ced9366d600eafeefee0f2254545",
        ),
    ),
    "stadthagen": NormSet(
        "Stadthagen-Gonzalez et al. (2017)",
        "Stadthagen-Gonzalez, H., Imbault, C., Pérez Sánchez, M. A., & Brysbaert, M. (2017). Norms "
        "of valence and arousal for 14,031 Spanish words. Behavior Research Methods, 49, 111-123.",
        "es",
        _norms((1.0, 9.0), ["{}Mean", "{}SD", "%{}Raters"], valence="Valence", arousal="Arousal"),
        raters=lambda percent: np.round(percent / 5),  # Of the 20 people who saw each word.
        footnote="*",
        download=_springer(
            "s13428-015-0700-2",
            "13428_2015_700_MOESM1_ESM.csv",
            "5762b651d66ab4f73c2cde530398d8e1c5329a2f29757316010a0e89ab4a0162",
        )._replace(encoding="cp1252"),
    ),
    "anew": NormSet(
        "ANEW",
        "Bradley, M. M., & Lang, P. J. (1999). Affective norms for English words (ANEW). "
        "Gainesville, FL: NIMH Center for the Study of Emotion and Attention.",
        "en",
        _norms((1.0, 9.0), ["{}Mn", "{}SD"], valence="Val", arousal="Aro", dominance="Dom"),
    ),
    "moors": NormSet(
        "Moors et al. (2013)",
        "Moors, A., De Houwer, J., Hermans, D., Wanmaker, S., van Schie, K., Van Harmelen, A.-L., "
        "De Schryver, M., De Winne, J., & Brysbaert, M. (2013). Norms of valence, arousal, "
        "dominance, and age of acquisition for 4,300 Dutch words. Behavior Research Methods, 45, "
        "169-177.",
        "nl",
        _norms((1.0, 7.0), _MOORS_COLUMNS, valence="V", arousal="A", dominance="P")
        | _norms(None, _MOORS_COLUMNS, age_of_acquisition="AoA"),
    ),
}


def letters(name: str) -> str:
    """A heading without the case and punctuation that R, SPSS and people change."""
    return "".join(filter(str.isalnum, name.casefold()))


def recognise(header: Sequence[str]) -> NormSet | None:
    """The published set whose mean, SD and count columns are all in this header."""
    present = set(map(letters, header))
    for known in CATALOGUE.values():
        needed = [name for n in known.norms.values() for name in (n.mean, n.sd, *n.counts)]
        if present.issuperset(map(letters, needed)):
            return known
    return None


def named_set(spec: object) -> NormSet | None:
    """The set that a string names, unless a file has that name."""
    if isinstance(spec, str | os.PathLike) and not os.path.isfile(spec):  # noqa: PTH113
        return CATALOGUE.get(str(spec).lower())
    return None


def file_of(known: NormSet) -> Path:
    """A set's file, downloaded on first use."""
    if known.embedded:
        return known.embedded
    if known.download:
        return fetch(known.download, known.title)
    raise InputError(
        f"{known.title} has no fixed address. Get the file from its authors and pass its path."
    )
