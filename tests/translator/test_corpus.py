import csv
import gzip
import io

import pytest

from grading.files import corpus
from grading.files.errors import FileError
from grading.files.writing import to_xlsx

PAIRS = [
    ("图书馆每天早上八点开门。", "The library opens at eight, every morning."),
    ("他说：“我们明天再来吧。”", '"Let us come again tomorrow," he said.'),
    ("学生可以借十本书。", "Students may borrow ten books."),
]
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


def spreadsheet(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(PAIRS)
    return text.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.tsv", TSV.encode()),
        ("a.txt", TSV.replace("\n", "\r\n\r\n").encode("utf-16")),
        ("a.tsv", TSV.encode("gb18030")),
        ("a.tsv.gz", gzip.compress(f"zho\teng\n{TSV}".encode())),
        ("a.tsv", f"My corpus\n\nSource\tTarget\n{TSV}没有译文\t\n".encode("utf-8-sig")),
        ("a.tsv", "".join(f"{target}\t{source}\n" for source, target in PAIRS).encode()),
        ("a.tsv", ("id\tEnglish\t中文\n" + "".join(f"7\t{target}\t{source}\n" for source, target in PAIRS)).encode()),
        ("a.tsv", spreadsheet(delimiter="\t").encode()),
        ("a.tsv", spreadsheet(delimiter="\t").replace("Let us ", "Let us\n").encode()),
        ("a.csv", spreadsheet(delimiter=";").encode()),
        ("a.xlsx", to_xlsx({"Pairs": PAIRS})),
    ],
    ids=range(11),
)
def test_a_table_reads_the_same_however_it_was_saved(name, data):
    assert corpus.read_pairs([(name, data)], "zh", "en") == PAIRS


def test_two_files_stay_in_step_past_empty_lines_and_unusual_breaks():
    files = [("a.zh", "一\u2028二\n\n三\n\n".encode()), ("a.en", b"one two\nstray\nthree")]
    assert corpus.read_pairs(files, "zh", "en") == [("一 二", "one two"), ("三", "three")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([("a.zh", b"a\nb\n"), ("a.en", b"a\n")], "2 lines and the other 1"),
        ([("a.tsv", f"{TSV}1\t2\t3\n".encode())], "Row 4 has more than 2 cells"),
        ([("a.txt", b"no tabs here\n")], "no sentence pairs"),
        ([("a.gz", gzip.compress(TSV.encode())[:-9])], "damaged"),
    ],
)
def test_a_corpus_that_cannot_be_paired_is_refused_with_the_cause(files, message):
    with pytest.raises(FileError, match=message):
        corpus.read_pairs(files, "zh", "en")


def test_a_file_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(corpus, "MAX_BYTES", 1000)
    with pytest.raises(FileError, match="limit"):
        corpus.read_pairs([("a.gz", gzip.compress(TSV.encode() * 100))], "zh", "en")
