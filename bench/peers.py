"""One peer on one train and test pair, in a process of its own. Prints its figures as JSON.

A peer's clock leaves out Python's start-up and imports. VW's and fastText's also leave out all
text preparation: they are given shuffled, lower-cased, pre-split text.
"""

import csv
import json
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

HAN = re.compile(r"([\u3400-\u9fff])")
Figures = dict[str, float]


def read(path: Path) -> tuple[list[str], list[str]]:
    """The labels and texts of a `label,text` file."""
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.reader(file))[1:]
    return [row[0] for row in rows], [row[1] for row in rows]


def accuracy(labels: list[str], answers: list[str]) -> float:
    return sum(a == b for a, b in zip(labels, answers, strict=True)) / len(labels)


def scikit_learn(name: str, train: Path, test: Path) -> Figures:
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    start = time.perf_counter()
    labels, texts = read(train)
    test_labels, test_texts = read(test)
    pattern = r"(?u)\b\w\w+\b"
    if sum(bool(HAN.search(text)) for text in texts[:100]) > 50:
        pattern = r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+"
    words = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), token_pattern=pattern)
    pieces = TfidfVectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb")
    model = {
        "nb": make_pipeline(CountVectorizer(token_pattern=pattern), MultinomialNB()),
        "svm": make_pipeline(words, LinearSVC()),
        "svm+chars": make_pipeline(make_union(words, pieces), LinearSVC()),
    }[name]
    answers = list(model.fit(texts, labels).predict(test_texts))
    return {"seconds": time.perf_counter() - start, "accuracy": accuracy(test_labels, answers)}


def prepare(train: Path, test: Path, folder: Path, mark: str) -> tuple[int, list[str]]:
    """Writes `train` and `test` in `folder`, with classes numbered from 1 and put into `mark`.

    Returns the number of classes and the test rows' numbers.
    """
    parts = {"train": read(train), "test": read(test)}
    numbers = {label: str(n) for n, label in enumerate(sorted(set(parts["train"][0])), 1)}
    for name, (labels, texts) in parts.items():
        lines = []
        for label, text in zip(labels, texts, strict=True):
            words = re.findall(r"\w+", HAN.sub(r" \1 ", text.lower()))
            lines.append(f"{mark.format(numbers.get(label, '1'))} {' '.join(words)}\n")
        if name == "train":
            random.Random(0).shuffle(lines)
        (folder / name).write_text("".join(lines), encoding="utf-8")
    return len(numbers), [numbers.get(label, "") for label in parts["test"][0]]


def vowpal_wabbit(train: Path, test: Path) -> Figures:
    from vowpalwabbit import Workspace

    def run(*arguments: object) -> float:
        start = time.perf_counter()
        Workspace(arg_list=["--quiet", *map(str, arguments)]).finish()
        return time.perf_counter() - start

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        classes, labels = prepare(train, test, folder, "{} |")
        model, answers = folder / "model", folder / "answers"
        training = run("--oaa", classes, "-b", 22, "-d", folder / "train", "-f", model)
        testing = run("-t", "-i", model, "-d", folder / "test", "-p", answers)
        right = accuracy(labels, answers.read_text().split())
    return {"seconds": training + testing, "test_seconds": testing, "accuracy": right}


def fast_text(train: Path, test: Path) -> Figures:
    import fasttext

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        prepare(train, test, folder, "__label__{}")
        start = time.perf_counter()
        model = fasttext.train_supervised(
            str(folder / "train"), epoch=25, lr=1.0, wordNgrams=2, dim=50, verbose=0
        )
        right = model.test(str(folder / "test"))[1]
    return {"seconds": time.perf_counter() - start, "accuracy": right}


PEERS: dict[str, Callable[[Path, Path], Figures]] = {
    "nb": partial(scikit_learn, "nb"),
    "vw": vowpal_wabbit,
    "fasttext": fast_text,
    "svm": partial(scikit_learn, "svm"),
    "svm+chars": partial(scikit_learn, "svm+chars"),
}

if __name__ == "__main__":
    csv.field_size_limit(2**31 - 1)
    print(json.dumps(PEERS[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))))
