"""What survey tools and their users call things."""

import re
from collections.abc import Iterable

from affectcore.io.names import RATERS, is_called_word, name_parts, names_words


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_RATER = RATERS | _words(
    "pid ppt pp ppn ppid sub sid ss annotator coder judge user person prolific turker workerid "
    "subjectid subjid subid participantid raterid userid proband vp vpn versuchsperson teilnehmer "
    "participante sujeto sujet soggetto partecipante proefpersoon deelnemer sona"
)
_OF_RATER = _words("id nr no n num number code name private public uuid label")
_SESSIONS = ("responseid", "runid", "sessionid", "resultid", "assignmentid", "id", "uuid", "name")
_RATER_CODE = re.compile(
    rf"(?:{'|'.join(sorted(_RATER))}|p|s|r|id|rating)[-_. ]?\d+|R_\w{{8,}}|[0-9a-f]{{24}}",
    re.IGNORECASE,
)
_ANSWER = _words(
    "response responses resp rating ratings answer score value judgment judgement slider likert"
)
_TIME = _words("rt rts reaction latency time duration")
_OF_TIME = _words("response resp ms msec s sec secs seconds in log work answer taken raw")
_DESIGN = _words(
    "consent group list condition version session order block batch wave progress finished status"
)
# These describe the rater or the word, but may also be what was rated.
_PERSON = _words("age gender sex education handedness hand language native country nationality")
_LEXICAL = _words("length zipf freq frequency")
_COUNTERS = _words(
    "id trial trials index idx row nr no num number count n this started stopped start end date "
    "timestamp elapsed frame correct corr accuracy acc attempt position onset offset unnamed uuid "
    "width height coordinate history repetition rep run seed total"
)
_BOOKKEEPING = _TIME | _DESIGN | _COUNTERS
_STATISTICS = _words("mean m sd std se sem avg average median n count min max var total")
_DIMENSIONS = _words(
    "valence arousal dominance concreteness imageability imagery familiarity aoa acquisition "
    "pleasantness humor humour iconicity socialness meaningfulness tabooness offensiveness boi "
    "valenz valencia activación"
)
# These are also categories of words.
_NORMS = _DIMENSIONS | _words(
    "anger fear joy sadness disgust happiness surprise trust anticipation vision visual hearing "
    "auditory taste gustatory olfaction olfactory smell touch haptic interoception interoceptive"
)
_ASIDE = re.compile(
    r"instr|instruct\w*|fixation|fix|pract?|practi[cs]e|training|examples?|demo|demographics?|"
    r"warmup|welcome|consent|debrief\w*|feedback|break|pause|attention|catch|check|preload|"
    r"fullscreen|continue|intro(?:duction)?|goodbye|thanks?|temp|blank|iti|questionnaire"
)
_PRACTICE = re.compile(r"prac|practi[cs]e|training|warmup")


def _letters(name: str) -> str:
    return "".join(name_parts(name))


def rater_rank(name: str) -> int | None:
    """How plainly a heading names the rater: 0 and 1 do, and higher ranks may."""
    parts = set(name_parts(name))
    if parts & _RATER and parts <= _RATER | _OF_RATER:
        return 0 if "private" in parts else 1  # Gorilla's public IDs may be blinded.
    return 2 + _SESSIONS.index(_letters(name)) if _letters(name) in _SESSIONS else None


def names_rater(name: str) -> bool:
    return rater_rank(name) in (0, 1)


def word_rank(name: str) -> int | None:
    """How plainly a heading names the word, from 0."""
    parts = name_parts(name)
    if is_practice(name) or not {"type", "class", "category", "list", "id"}.isdisjoint(parts):
        return None
    tests = [
        is_called_word(name),
        any(map(is_called_word, parts)),
        names_words(name) and parts != ["stimulus"],
        bool(parts) and (names_words(parts[-1]) or parts[-1] == "stim"),
    ]
    return tests.index(True) if any(tests) else None


def is_rater_code(label: str) -> bool:
    """Such as P07, rater_3, or an ID of Qualtrics or Prolific."""
    return _RATER_CODE.fullmatch(label) is not None


def is_answer(name: str) -> bool:
    parts = name_parts(name)
    if "." in name and parts[-1:] in (["response"], ["rating"], ["keys"], ["text"]):  # PsychoPy.
        return True
    return not _ANSWER.isdisjoint(parts) and (_BOOKKEEPING | {"type"}).isdisjoint(parts)


def is_time(name: str) -> bool:
    """Whether a column has the time that each answer took."""
    parts = name_parts(name)
    if {"log", "z", "avg", "total"} & set(parts) or parts in ([], ["time"], ["duration"]):
        return False
    return "rt" in parts or (not _TIME.isdisjoint(parts) and set(parts) <= _TIME | _OF_TIME)


def is_bookkeeping(name: str) -> bool:
    parts = name_parts(name)
    unnamed = not any(map(str.isalpha, parts)) or parts == ["x"]
    return unnamed or (not _BOOKKEEPING.isdisjoint(parts) and not norm_named(name))


def is_about_rater(name: str) -> bool:
    return not (_PERSON | _DESIGN).isdisjoint(name_parts(name))


def is_lexical(name: str) -> bool:
    return not _LEXICAL.isdisjoint(name_parts(name))


def is_statistic(name: str) -> bool:
    return not _STATISTICS.isdisjoint(name_parts(name))


def norm_named(text: str) -> str | None:
    """The usual norm that a heading, a question or a file's name mentions, if just one."""
    found = _NORMS.intersection([*name_parts(text), *re.findall(r"[^\W\d_]+", text.lower())])
    return next(iter(found)) if len(found) == 1 else None


def are_norms(labels: Iterable[str]) -> bool:
    """Whether they mention several usual norms."""
    return len(set(map(norm_named, labels)) - {None}) > 1


def are_dimensions(labels: Iterable[str]) -> bool:
    """Whether several are the names of norms, and not of categories such as words for fear."""
    return len(_DIMENSIONS.intersection(map(_letters, labels))) > 1


def is_aside(label: str) -> bool:
    """Whether a label marks instructions, practice or another part that is not the rating task."""
    return any(map(_ASIDE.fullmatch, name_parts(label)))


def is_practice(name: str) -> bool:
    return any(map(_PRACTICE.fullmatch, name_parts(name)))


def is_wordlike(text: str) -> bool:
    """As opposed to a sentence."""
    return bool(text) and text.count(" ") < 4 and text[-1] not in "?!:."
