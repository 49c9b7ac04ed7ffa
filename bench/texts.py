"""Text scores from the default vectors: `python -m bench.texts [emobank] [sentiment]`.

EmoBank's test sentences, and the reviews and tweets of Hollis et al.'s Experiment 2. Encoding the
reviews takes a quarter of an hour once. Models are kept in bench/out; delete them to fit again.
"""

import sys
import warnings
from functools import partial

import pandas as pd

import affectcore as ac
from affectcore.words.frequencies import frequent_words
from bench import sentiment
from bench.harness import DATA, WARRINER, print_table, scratch
from bench.sentiment import REVIEWS, TRAINING, TWEETS

NORMS = {"V": "valence", "A": "arousal", "D": "dominance"}
# Fixed before any figure was seen with these vectors, from what did well with GloVe.
COUNTING = {"negation": True, "neutral": (4, 6)}
# The regression has two parameters, so it learns whole-text estimates from one tweet in this many.
TWEET_SAMPLE = 50


def fitted(name: str, ratings: object, **options: object) -> ac.NormModel:
    if not (path := scratch(f"texts-{name}.model")).exists():
        ac.fit(ratings, **options).save(path)
    return ac.load_model(path)


def emobank() -> None:
    table = pd.read_csv(DATA / "corpora/emobank.csv", keep_default_na=False).rename(columns=NORMS)
    norms, test = list(NORMS.values()), table[table["split"] == "test"]
    # A few sentences are in both splits; their training copies would give the answer away.
    train = table[(table["split"] == "train") & ~table["text"].isin(test["text"])]
    words = fitted("warriner", WARRINER)
    sentences = fitted("emobank", train[["text", *norms]], word_column="text", scale=(1, 5))
    scorers = {
        "Mean of Warriner's ratings": ac.TextScorer(WARRINER),
        "Mean of the word model's values": ac.TextScorer(words),
        "The word model, whole text": ac.TextScorer(words, whole_text=True),
        f"Fitted to {len(train):,} training sentences": ac.TextScorer(sentences),
    }
    rows = []
    for name, scorer in scorers.items():
        scores = scorer.score(test["text"])[norms]
        # A sentence without a score counts, as an average one.
        r = scores.fillna(scores.mean()).corrwith(test[norms])
        rows.append([name, *(f"{value:.3f}" for value in r), scores[norms[0]].count()])
    print_table([f"EmoBank's {len(test):,} test sentences, r", *norms, "Scored"], rows)
    estimates = sentences.predict(test["text"]).set_axis(test.index)
    held = {n: test[n].between(estimates[f"{n}_low"], estimates[f"{n}_high"]).mean() for n in norms}
    print("The 90% intervals hold", ", ".join(f"{share:.1%} ({n})" for n, share in held.items()))


def by_whole_text(model: ac.NormModel) -> dict[str, sentiment.Predictions]:
    scorer, labels = ac.TextScorer(model, whole_text=True), TRAINING.labels[::TWEET_SAMPLE]
    sets = (REVIEWS.texts, TRAINING.texts[::TWEET_SAMPLE], TWEETS.texts)
    scores = [scorer.score(texts) for texts in sets]
    regress = partial(sentiment.by_regression, labels=labels)
    return {
        "Whole text, valence": regress(*(table[["valence"]].to_numpy() for table in scores)),
        "Whole text, all three norms": regress(
            *(table[scorer.norms].to_numpy() for table in scores)
        ),
    }


def by_counting(norms: pd.DataFrame, **options: object) -> sentiment.Predictions:
    scorer = ac.TextScorer(norms, **options)
    sets = (REVIEWS, TRAINING, TWEETS)
    return sentiment.by_regression(*(scorer.score(s.texts)[["valence"]].to_numpy() for s in sets))


def experiment_2() -> None:
    model = fitted("warriner", WARRINER)
    if not (path := scratch("texts-warriner.parquet")).exists():
        words = frequent_words("en", sentiment.PAPER_WORDS)
        rated = model.ratings.means.index
        model.predict(rated.union(words), human=True).to_parquet(path)
    norms = pd.read_parquet(path)
    settings = dict(sentiment.candidates(norms))
    results = {
        "Counting, the paper's recipe": sentiment.by_the_paper(norms[["valence"]]),
        "Counting, no options": by_counting(norms),
        "Counting, negation and a neutral band of 4 to 6": by_counting(norms, **COUNTING),
        "Counting, settings chosen on training texts": sentiment.by_best_settings(settings),
        "Counting, all settings in one regression": sentiment.by_all_settings(settings),
    }
    sentiment.print_accuracies(results, {})
    sentiment.print_accuracies(by_whole_text(model), {})


if __name__ == "__main__":
    warnings.simplefilter("ignore", ac.Notice)
    parts = {"emobank": emobank, "sentiment": experiment_2}
    for part in sys.argv[1:] or parts:
        parts[part]()
