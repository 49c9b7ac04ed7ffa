"""Exports as the survey tools lay them out, read with no options."""

import csv
import json

import numpy as np
import pandas as pd
import pytest

from affectcore import InputError, Notice
from affectcore.ratings.aggregation import aggregate


def write(path, rows, encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file).writerows(rows)
    return path


def write_events(path, events, encoding="utf-8"):
    names = list(dict.fromkeys(name for event in events for name in event))
    return write(path, [names, *([e.get(n, "") for n in names] for e in events)], encoding)


def test_the_sample_from_psychopy(cases):
    path = cases / "psychopy_x_code.csv"
    with pytest.raises(InputError, match=r"line \d+.*'x' is not a rating.*--missing x"):
        aggregate(path)
    study = aggregate(path, missing=["x"])
    plain = pd.read_csv(path, na_values="x").groupby("word")["slider.response"].mean().dropna()
    pd.testing.assert_series_equal(study.ratings["slider.response"].sort_index(), plain)
    assert "raters from 'participant'" in study.understood


def test_the_sample_from_jspsych(cases):
    study = aggregate(cases / "jspsych.csv")
    rated = pd.read_csv(cases / "jspsych.csv").query("task == 'rating'")
    assert study.ratings["response"].to_dict() == dict(
        zip(rated.stimulus, rated.response, strict=True)
    )
    with pytest.raises(InputError, match=r"'hurl'.*numbers its buttons from 0"):
        aggregate(cases / "jspsych.csv", scale=(1, 9))


def test_the_sample_from_qualtrics(cases, check):
    raw = pd.read_csv(cases / "qualtrics_wide.csv", header=1, skiprows=[2]).filter(like=" - ")
    study = aggregate(cases / "qualtrics_wide.csv", keep_all=True)
    check(study, rating=raw.rename(columns=lambda text: text.split(" - ")[1]).T)
    assert "'age'" in study.understood


def test_the_wide_samples(cases, check):
    by_word, by_rater = cases / "wide_by_word.csv", cases / "wide_by_participant.csv"
    check(aggregate(by_word, keep_all=True), rating=pd.read_csv(by_word, index_col=0))
    check(aggregate(by_rater, keep_all=True), rating=pd.read_csv(by_rater, index_col=0).T)


def test_zeros_for_unknown_words(cases, check):
    path = cases / "dont_know_0.csv"
    with pytest.raises(InputError, match=r"line \d+.*outside the scale 1 to 9.*--missing 0"):
        aggregate(path, scale=(1, 9))
    with pytest.warns(Notice, match="57 answers .* are 0"):
        aggregate(path)
    table = pd.read_csv(path).pivot(index="word", columns="participant", values="slider.response")
    study = aggregate(path, scale=(1, 9), missing=[0], keep_all=True)
    check(study, **{"slider.response": table.replace(0, np.nan).dropna(how="all")})


def test_a_psychopy_folder_with_practice_and_two_sliders(tmp_path, valence, arousal, check):
    for number, rater in enumerate(valence):
        info = {
            "participant": 101 + number,
            "session": "001",
            "date": f"2026-03-0{number + 1}_10h11",
        }
        info |= {"expName": "norms", "psychopyVersion": "2024.2.4", "frameRate": 59.9, "": ""}
        events = [{"welcome.started": 0.01, "key_resp.keys": "space", "key_resp.rt": 9.3}]
        for n, word in enumerate(["kitten", "apple"]):
            loop = {"practice.thisRepN": 0, "practice.thisTrialN": n, "practice.thisN": n}
            events.append({"word": word, **loop, "valence.response": 9, "valence.rt": 3.1})
        for n, word in enumerate(valence.index):
            event = {"word": word, "frequency": n * 3, "trials.thisRepN": 0, "trials.thisTrialN": n}
            for norm, table in (("valence", valence), ("arousal", arousal)):
                answer = {f"{norm}.response": float(table.loc[word, rater]), f"{norm}.rt": 1.5}
                event |= answer | {f"trials.{name}": value for name, value in answer.items()}
            events.append(event | {"word_text.started": 20.5 + n, "key_resp.keys": "space"})
        write_events(tmp_path / f"{number}_norms.csv", [e | info for e in events], "utf-8-sig")
    (tmp_path / "0_norms.log").write_text("8.3 \tEXP \tCreated window")
    (tmp_path / "aborted.csv").write_text("")
    with pytest.warns(Notice, match="passed over.*aborted.csv"):
        study = aggregate(tmp_path)
    check(study, **{"valence.response": valence, "arousal.response": arousal})
    assert study.raters.index[0] == "101"
    assert (study.raters["seconds"] == 1.5).all()


def test_psychopy_keys(tmp_path, trials, valence, check):
    keys = ["num_{}", "{}", "['{}']"]
    events = [
        {"stim": t.word, "loop.thisTrialN": n, "key_resp_2.keys": keys[n % 3].format(t.rating)}
        | {"key_resp_2.corr": n % 2, "key_resp_2.rt": 1 + n / 999, "participant": t.participant}
        for n, t in enumerate(trials.itertuples())
    ]
    events.append(events[0] | {"key_resp_2.keys": "None", "key_resp_2.rt": ""})
    check(aggregate(write_events(tmp_path / "a.csv", events)), **{"key_resp_2.keys": valence})


def jspsych(path, table, trials_of):
    events = []
    for number, rater in enumerate(table):
        own = [
            {"trial_type": "preload", "success": "true"},
            {"trial_type": "survey-text", "response": '{"age":"23","language":"en"}', "rt": 5100},
            {"trial_type": "html-button-response", "stimulus": "<p>Ready?</p>", "response": 0},
            {
                "trial_type": "html-keyboard-response",
                "stimulus": "<p>Press a key.</p>",
                "response": " ",
            },
            *trials_of(rater),
        ]
        common = {"run_id": number + 1, "internal_node_id": "0.0-1.0", "time_elapsed": 77}
        events += [{"rt": 900 + n, **e, "trial_index": n} | common for n, e in enumerate(own)]
    return write_events(path, events)


@pytest.mark.parametrize(
    "screen",
    [
        "{}",
        '<p style="font-size:48px">{}</p>',
        "<p>How pleasant is this word?</p>\n<h1>{}</h1>",
        "<p>How pleasant is the word &quot;{}&quot;?</p>",
    ],
)
def test_jspsych_without_tags(tmp_path, valence, check, screen):
    def trials_of(rater):
        for word, rating in valence[rater].items():
            yield {
                "trial_type": "html-keyboard-response",
                "stimulus": "<b>+</b>",
                "response": "null",
            }
            yield {"trial_type": "html-slider-response", "stimulus": screen.format(word)} | {
                "response": rating,
                "slider_start": 5,
            }

    study = aggregate(jspsych(tmp_path / "a.csv", valence, trials_of))
    check(study, response=valence)
    assert study.raters["seconds"].between(0.9, 1).all()


def test_jspsych_with_the_norm_on_the_screen(tmp_path, valence, arousal, check):
    def trials_of(rater):
        for norm, table in (("valence", valence), ("arousal", arousal)):
            for n, (word, rating) in enumerate(table[rater].items()):
                screen = f"<p>Word {n} of 30</p><h1>{word}</h1><p>Rate its <b>{norm}</b>.</p>"
                yield {"trial_type": "html-button-response", "stimulus": screen, "response": rating}

    study = aggregate(jspsych(tmp_path / "a.csv", valence, trials_of))
    check(study, valence=valence, arousal=arousal)


def test_jspsych_surveys_of_one_word(tmp_path, valence, arousal, check):
    def trials_of(rater):
        for word in valence.index:
            form = {"calm": int(valence.loc[word, rater]), "tense": int(arousal.loc[word, rater])}
            yield {"trial_type": "survey-likert", "response": json.dumps(form), "word": word}

    check(aggregate(jspsych(tmp_path / "a.csv", valence, trials_of)), calm=valence, tense=arousal)


def test_jspsych_surveys_of_many_words(tmp_path, valence, check):
    def trials_of(rater):
        for page in (valence[:10], valence[10:]):
            yield {"trial_type": "survey-likert", "response": page[rater].to_json()}

    check(aggregate(jspsych(tmp_path / "a.csv", valence, trials_of)), response=valence)


@pytest.mark.parametrize("builder", [1, 2])
def test_gorilla(tmp_path, valence, check, builder):
    def event(display, kind, response, word=""):
        if builder == 1:
            zone = {"move": "response_slider_tempValue", "rate": "response_slider_endValue"}
            own = {"Zone Name": "Zone1", "Zone Type": zone.get(kind, kind), "display": display}
            return own | {"Reaction Time": 1234.5, "Response": response, "Correct": 0, "word": word}
        kind = {"move": "action", "rate": "response"}.get(kind, "continue")
        own = {"Display": display, "Screen": "Screen 1", "Response Type": kind}
        return own | {"Response": response, "Reaction Time": 1234.5, "Spreadsheet: word": word}

    events = []
    for number, rater in enumerate(valence):
        own = [event("", "", "BEGIN TASK"), event("instructions", "continue_button", "Next")]
        own.append(event("practice", "rate", 9, "kitten"))
        for word, rating in valence[rater].items():
            own += [event("task", "fixation", "", word), event("task", "move", 2, word)]
            own += [event("task", "rate", rating, word), event("task", "button", "Next", word)]
        person = {"Participant Public ID": "BLIND", "Participant Private ID": 9000 + number}
        person |= {"Participant Status": "complete", "Task Name": "Word ratings", "Task Version": 3}
        events += [
            {"Event Index": n, **person, "Trial Number": n // 4, **e} for n, e in enumerate(own)
        ]
    path = write_events(tmp_path / "data_exp_1-v2_task-abcd.csv", events)
    with path.open("a") as file:
        file.write("END OF FILE\n")
    study = aggregate(path)
    check(study, Response=valence)
    assert study.raters.index[0] == "9000"
    assert study.raters["seconds"].iloc[0] == pytest.approx(1.2345)


def qualtrics(path, questions, raters=8):
    """`questions` maps an ID and a text to the raters' answers. The last response is a preview."""
    own = {
        ("StartDate", "Start Date"): ["2026-03-02 10:00:11"] * raters,
        ("Status", "Response Type"): [0] * raters,
        ("Progress", "Progress"): [100] * raters,
        ("Duration (in seconds)", "Duration (in seconds)"): range(300, 300 + raters),
        ("Finished", "Finished"): [1] * raters,
        ("ResponseId", "Response ID"): [f"R_{n}aXk3Lm9Qz" for n in range(raters)],
        ("LocationLatitude", "Location Latitude"): [5.5] * raters,
        ("UserLanguage", "User Language"): ["EN"] * raters,
        ("Q1", "I consent to take part."): [1] * raters,
        ("Q2", "Gender"): [1, 2] * (raters // 2),
        ("Q3", "What is your age?"): range(20, 20 + raters),
        **questions,
        **{(f"Q9_{n}", f"I see myself as someone who - {text} most of the time."): [n] * raters
           for n, text in enumerate(["is talkative", "is lazy", "worries a lot"], 1)},
        **{(f"Q7b_{n}", f"How good is your English? - {skill}"): [n, 7] * (raters // 2)
           for n, skill in enumerate(["Reading", "Writing", "Speaking"], 1)},
        ("Q8_First Click", "Timing - First Click"): [1.5] * raters,
        ("Q8_Last Click", "Timing - Last Click"): [2.5] * raters,
        ("Q8_Page Submit", "Timing - Page Submit"): [3.5] * raters,
        ("list", "list"): [1] * raters,
    }  # fmt: skip
    rows = list(zip(*own.values(), strict=True))
    preview = [rows[0][0], 1, *rows[0][2:5], "R_preview123", *rows[0][6:]]
    imports = [json.dumps({"ImportId": name}) for name, _ in own]
    return write(path, [*zip(*own, strict=True), imports, *rows, preview])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Q5_{n}", "Rate each word (1 - unhappy, 9 - happy). - {word}"),
        ("{n}_Q5", "{word} - How pleasant is [Field-1]?"),
        ("Q1{n}", 'How does the word "{word}" make you feel?'),
        ("Q1{n}", "How happy does {word} make you?"),
        ("Q1{n}", "Please rate: {word}"),
        ("Q1{n}", "{word}"),
        ("{word}", "How pleasant is the word above?"),
    ],
)
def test_qualtrics_questions(tmp_path, valence, check, name, text):
    questions = {
        (name.format(n=n, word=word), text.format(word=word)): row
        for n, (word, row) in enumerate(valence.iterrows(), 10)
    }
    study = aggregate(qualtrics(tmp_path / "survey.csv", questions))
    check(study, rating=valence)
    assert "previews, tests or spam (1)" in study.understood
    assert study.raters["seconds"].iloc[0] == pytest.approx(10)


def matrix(tag, text, table):
    rows = enumerate(table.iterrows(), 1)
    return {(f"{tag}_{n}", f"{text} - {word}"): row for n, (word, row) in rows}


def test_qualtrics_with_lists_and_two_norms(tmp_path, valence, arousal, check):
    first, second = (valence[:15].astype(object), valence[15:].astype(object))
    first.iloc[:, 4:], second.iloc[:, :4] = "", ""
    questions = matrix("Q5", "Rate the valence, page 1", first)
    questions |= matrix("Q6", "Rate the valence, page 2", second)
    questions |= matrix("Q7", "How exciting is each?", arousal)
    path = qualtrics(tmp_path / "survey.csv", questions)
    lists = pd.concat([first, second]).replace("", np.nan).astype(float)
    check(aggregate(path), valence=lists, Q7=arousal)
    check(aggregate(path, columns="Q7", name="arousal"), arousal=arousal)
    check(aggregate(path, columns="valence"), valence=lists)


def test_qualtrics_with_the_choices_text(tmp_path, valence, check):
    labels = {1: "Very unhappy\n1", 5: "5 (neutral)", 9: "9 - Very happy"}
    path = qualtrics(tmp_path / "a.csv", matrix("Q5", "Rate", valence.replace(labels)))
    check(aggregate(path), rating=valence)
    worded = valence.map(lambda rating: "Happy" if rating > 5 else "Unhappy")
    with pytest.raises(InputError, match="numeric values"):
        aggregate(qualtrics(tmp_path / "b.csv", matrix("Q5", "Rate", worded)))


def test_google_forms(tmp_path, valence, check):
    form = valence.T.rename(columns="How pleasant is each word? [{}]".format)
    form.insert(0, "Your age", range(20, 28))
    form.insert(0, "Timestamp", [f"3/2/2026 10:0{n}:11" for n in range(8)])
    form.to_csv(tmp_path / "form.csv", index=False)
    check(aggregate(tmp_path / "form.csv"), rating=valence)


def test_a_batch_from_mechanical_turk(tmp_path, trials, valence, check):
    events = [
        {"HITId": f"3X{t.word}", "Title": "Rate a word", "Reward": "$0.02", "MaxAssignments": 8}
        | {
            "AssignmentId": f"3A{n}",
            "WorkerId": f"A{t.participant}",
            "WorkTimeInSeconds": 70 + n % 7,
        }
        | {"Input.word": t.word, "Answer.pleasant": t.rating}
        for n, t in enumerate(trials.itertuples())
    ]
    study = aggregate(write_events(tmp_path / "batch.csv", events))
    check(study, **{"Answer.pleasant": valence})
    assert study.raters["seconds"].between(70, 77).all()
