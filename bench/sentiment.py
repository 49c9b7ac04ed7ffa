"""Experiment 2 of Hollis et al., with its Figures 1 and 2: `python -m bench.sentiment`.

Reviews are classified in 10 folds. Tweets are classified by a model of the training tweets.
Extended norms are kept in bench/out; delete them there to fit them again.
"""

import warnings
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

import affectcore as ac
from affectcore._runtime.arrays import Floats, Indices
from affectcore.report.texts import plot_accuracy
from affectcore.text import SentimentClassifier, accuracy, compare_accuracy, shared_vocabulary
from affectcore.text.classification import regression_on_means
from affectcore.words.frequencies import frequent_words
from bench import corpora
from bench.harness import DATA, GLOVE, GOOGLE_NEWS, WARRINER, print_table, scratch

PAPER_WORDS = 78_286
PAPER = {"ANEW": (56.17, 52.92), "Warriner": (65.05, 72.70), "stepwise": (68.85, 77.43)}
MODIFIERS = ("adjective", "adverb")
AS_PUBLISHED = {"all_words": True, "lemmas": False}
FOLDS = StratifiedKFold(10, shuffle=True, random_state=0)
INNER_FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)

REVIEWS, TRAINING, TWEETS = corpora.reviews(), corpora.training_tweets(), corpora.held_out_tweets()
LABELS = {"reviews": REVIEWS.labels, "tweets": TWEETS.labels}
Predictions = dict[str, Indices]  # By corpus.


def extended(method: str, vectors: Path) -> pd.DataFrame:
    """Warriner's norms, extended to as many frequent words as the paper's."""
    path = scratch(f"sentiment-{method}-{vectors.stem}.parquet")
    if not path.exists():
        words = frequent_words("en", PAPER_WORDS)
        ac.extend(WARRINER, vectors, words=words, method=method).to_parquet(path)
    return pd.read_parquet(path)


def by_the_paper(norms: pd.DataFrame) -> Predictions:
    """Mean valence: of adjectives and adverbs in reviews, and of all words in cleaned tweets."""
    means = ac.TextScorer(norms, parts_of_speech=MODIFIERS, **AS_PUBLISHED).score(REVIEWS.texts)
    means = means[["valence"]]
    return {
        "reviews": cross_val_predict(regression_on_means(), means, REVIEWS.labels, cv=FOLDS),
        "tweets": SentimentClassifier(norms, clean_tweets=True, **AS_PUBLISHED)
        .fit(*TRAINING)
        .predict(TWEETS.texts),
    }


def candidates(norms: pd.DataFrame) -> Iterator[tuple[str, list[Floats]]]:
    """Each setting, with its predictors for the reviews, training tweets and test tweets."""
    bands = [None, (4.5, 5.5), (4, 6), (3.5, 6.5)]
    for negation, neutral, parts in product([False, True], bands, [None, MODIFIERS]):
        scorer = ac.TextScorer(norms, negation=negation, neutral=neutral, parts_of_speech=parts)
        scores = [scorer.score(corpus.texts) for corpus in (REVIEWS, TRAINING, TWEETS)]
        for columns in (["valence"], scorer.norms):
            name = f"{negation=}, {neutral=}, parts_of_speech={parts}, {columns=}"
            yield name, [table[columns].to_numpy() for table in scores]


def choose(means: dict[str, Floats], labels: Indices, rows: Indices | slice) -> str:
    """The setting that is most accurate in inner folds of these rows."""

    def inner_accuracy(name: str) -> float:
        predicted = cross_val_predict(
            regression_on_means(), means[name][rows], labels[rows], cv=INNER_FOLDS
        )
        return float(np.mean(predicted == labels[rows]))

    return max(means, key=inner_accuracy)


def by_best_settings(found: dict[str, list[Floats]]) -> Predictions:
    """Settings chosen on the training tweets, and within each fold's training reviews."""
    reviews, training, tweets = ({n: means[at] for n, means in found.items()} for at in range(3))
    predicted, chosen = np.empty_like(REVIEWS.labels), Counter[str]()
    for train, test in FOLDS.split(REVIEWS.texts, REVIEWS.labels):
        best = choose(reviews, REVIEWS.labels, train)
        model = regression_on_means().fit(reviews[best][train], REVIEWS.labels[train])
        predicted[test] = model.predict(reviews[best][test])
        chosen[best] += 1
    for name, count in chosen.most_common():
        print(f"Chosen for reviews in {count} folds: {name}")
    best = choose(training, TRAINING.labels, slice(None))
    print(f"Chosen for tweets: {best}\n")
    model = regression_on_means().fit(training[best], TRAINING.labels)
    return {"reviews": predicted, "tweets": model.predict(tweets[best])}


def by_regression(
    reviews: Floats, training: Floats, tweets: Floats, labels: Indices = TRAINING.labels
) -> Predictions:
    return {
        "reviews": cross_val_predict(regression_on_means(), reviews, REVIEWS.labels, cv=FOLDS),
        "tweets": regression_on_means().fit(training, labels).predict(tweets),
    }


def by_all_settings(found: dict[str, list[Floats]]) -> Predictions:
    """Nothing chosen: one regression on the means of every norm under every setting."""
    widest = [means for means in found.values() if means[0].shape[1] > 1]
    return by_regression(*map(np.hstack, zip(*widest, strict=True)))


def by_vader() -> Predictions:
    """VADER's compound score, cut at zero or by the same regression: the better for each corpus."""
    scores = SentimentIntensityAnalyzer().polarity_scores
    path = scratch("sentiment-vader.npz")  # Kept, as it is slow.
    if not path.exists():
        sets = (REVIEWS, TRAINING, TWEETS)
        np.savez(path, *([[scores(text)["compound"]] for text in each.texts] for each in sets))
    reviews, training, tweets = np.load(path).values()
    fitted = by_regression(reviews, training, tweets)
    return {
        corpus: max(
            [fitted[corpus], (compound[:, 0] > 0) * 1, (compound[:, 0] >= 0) * 1],
            key=lambda predicted, corpus=corpus: np.mean(predicted == LABELS[corpus]),
        )
        for corpus, compound in {"reviews": reviews, "tweets": tweets}.items()
    }


def print_accuracies(
    results: dict[str, Predictions], paper: dict[str, tuple[float, float]]
) -> None:
    rows = []
    for name, predictions in results.items():
        row = [name]
        for place, (corpus, labels) in enumerate(LABELS.items()):
            share, low, high, _ = accuracy(labels, predictions[corpus])
            row += [
                f"{share:.2%} ({low:.1%} to {high:.1%})",
                f"{paper[name][place]:.2f}%" if name in paper else "",
            ]
        rows.append(row)
    print_table(
        ["Norms", "Reviews (95% interval)", "Paper", "Tweets (95% interval)", "Paper"], rows
    )


def print_tests(results: dict[str, Predictions]) -> None:
    rows = []
    for (second, first), corpus in product(combinations(results, 2), LABELS):
        test = compare_accuracy(LABELS[corpus], results[first][corpus], results[second][corpus])
        numbers = map(format, test, ("+.2%", ".2f", ".2g", ".2g"))
        rows.append([f"{first} - {second}", corpus, *numbers])
    print_table(["Norms", "Texts", "Difference", "Chi-squared", "p", "Paired p"], rows)


def main() -> None:
    warnings.simplefilter("ignore", ac.Notice)
    gp = extended("gp", GLOVE)
    # As in the paper, extended norms hold estimates alone, also for the rated words.
    norm_sets = {
        "ANEW": ac.read_ratings(DATA / "norms/anew-1999.txt", "valence"),
        "Warriner": ac.read_ratings(WARRINER, "valence"),
        "stepwise": extended("stepwise", GLOVE)[["valence"]],
        "gp": gp[["valence"]],
    }
    whole = {name: by_the_paper(norms) for name, norms in norm_sets.items()}
    settings = dict(candidates(gp))
    others = {
        "stepwise on GoogleNews": by_the_paper(extended("stepwise", GOOGLE_NEWS)[["valence"]]),
        "gp, best settings": by_best_settings(settings),
        "gp, all settings in one regression": by_all_settings(settings),
        "VADER": by_vader(),
    }
    print("The paper's recipe, with norms extended on GloVe unless stated\n")
    print_accuracies(whole | others, PAPER)
    print_tests(whole)

    panels = {"A. All words of each set": whole}
    for letter, names in zip("BC", (list(norm_sets), list(norm_sets)[1:]), strict=True):
        shared = shared_vocabulary({name: norm_sets[name] for name in names})
        title = f"{letter}. {min(map(len, shared.values())):,} shared words"
        panels[title] = {name: by_the_paper(norms) for name, norms in shared.items()}
        print(f"{title}\n")
        print_accuracies(
            panels[title],
            {"Warriner": (65.05, 72.70), "stepwise": (67.70, 70.19)} if letter == "C" else {},
        )
        print_tests(panels[title])

    for number, (corpus, labels) in enumerate(LABELS.items(), start=1):
        figure = plot_accuracy(
            {
                title: {name: accuracy(labels, found[corpus]) for name, found in results.items()}
                for title, results in panels.items()
            }
        )
        figure.suptitle(f"Figure {number}. Classifying {corpus} by mean valence", fontsize=11)
        figure.savefig(path := scratch(f"hollis-figure-{number}.png"))
        print(f"Drew {path}")


if __name__ == "__main__":
    main()
