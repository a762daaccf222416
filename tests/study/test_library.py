"""Studies as the dashboard is handed them: figures of a kind, claims, lessons and departures."""

import pytest

from sparsedash.compute.batch import run_demand
from sparsedash.study.built_in import FOLDER
from sparsedash.study.files.reading import read_study
from sparsedash.study.library import Library, library_of
from sparsedash.study.views.base import Canvas
from sparsedash.web.app import create_app
from sparsedash.web.reader.document import study_body
from sparsedash.web.router import open_page
from tests.built_in import EXHIBITS, LESSONS

STUDY = """# Greed
```study
source = "A. Author, “Greed”, 2020"
credit = "Author (2020)"
```
## The idea
Take the best column.
## Results
This line introduces figures, so it is not part of the method.
```figure
id = "first"
title = "OMP"
kind = "curves"
options = { values = [0, 10] }
assumed = { N = 20, M = 10, L = 2, trials = 4, methods = ["omp"] }
sliders = { L = [1, 3] }
```
```figure
id = "second"
like = "first"
assumed = { M = 12 }
```
```claim
id = "few"
question = "Are few trials enough?"
settings = { N = 20, M = 10, L = 2, trials = 3, methods = ["omp"] }
answer = "words.py:few"
```
```lesson
id = "loud"
title = "Does noise matter?"
kind = "lesson-curves"
sliders = { snr = [0, 10, 20] }
answer = "Yes, it does."
```
## Slips
```departure
where = "Equation 2"
printed = "A plus"
used = "A minus"
why = "It diverges."
evidence = "figures/first"
```
"""


@pytest.fixture
def written(tmp_path):
    def read(text=STUDY, word="Ran"):
        code = f"def few(results, pinned):\n    return f'{word} {{len(results.series)}}.'\n"
        (tmp_path / "words.py").write_text(code)
        (tmp_path / "study.md").write_text(text, encoding="utf-8")
        return read_study(tmp_path / "study.md")

    return read


def page(library, path):
    return repr(open_page(library, {"path": path, "query": ""})[0])


def finding(view):
    return view.draw(run_demand(view.demand, workers=1), Canvas()).finding


def test_the_pages_show_what_the_app_was_handed(written):
    library = library_of([written()])
    expected = {
        "": ["Are few trials enough?", "After Author (2020)."],
        "figures": ["Results", "figures/second", "A. Author"],
        "lessons/loud": ["Does noise matter?", "Yes, it does."],
        "method": ["Take the best column.", "A minus", "method#slips"],
    }
    for path, words in expected.items():
        shown = page(library, path)
        assert all(each in shown for each in words) and "Alhowaish" not in shown, path
    assert [topic.heading for topic in library.method] == ["The idea", "Slips"]
    assert finding(library.explore.open(library.explore.resolve({"claim": "few"}))) == "Ran 1."


def test_the_app_works_with_no_study(scheduler):
    client = create_app(scheduler).server.test_client()
    for path in "", "figures", "lessons", "method":
        assert client.get(f"/{path}").status_code == 200
        assert not any(words in page(Library(), path) for words in ("no such page", "Check the claim", "After "))
    assert client.get("/figures/thesis-4.3").status_code == 404


def test_a_study_shows_its_own_blocks_and_follows_an_edit_of_its_sentences(written):
    assert all(words in study_body(written()) for words in ("Are few trials", "Yes, it does.", 'href="#first"'))
    assert finding(written(word="Only").exhibits["few"].open({})) == "Only 1."


def test_a_block_that_is_like_another_changes_only_what_it_names(written):
    first, second = (written().exhibits[key] for key in ("first", "second"))
    assert second.assumed == first.assumed | {"M": 12} and second.sliders == {"L": (1, 2, 3)}
    assert (second.title, second.label) == ("OMP", "Figure 2")


def test_two_studies_cannot_share_an_id(written):
    with pytest.raises(ValueError, match="another study has the id 'few'"):
        library_of([written(), written()])


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('kind = "curves"', 'kind = "curve"', "did you mean 'curves'"),
        ('title = "OMP"', 'titel = "OMP"', "did you mean 'title'"),
        ("values = [0, 10]", "value = [0, 10]", "did you mean 'values'"),
        ("values = [0, 10]", 'values = ["loud"]', "snr must be a number"),
        ("{ M = 12 }", "{ M = 1 }", "L must"),
        ("{ M = 12 }", "{ trails = 1 }", "did you mean 'trials'"),
        ("L = [1, 3]", "L = [1, 30]", "L must"),
        ('like = "first"', 'like = "third"', "no figure block with the id 'third'"),
        ("words.py:few", "words.py:many", "has no function 'many'"),
        ("words.py:few", "Yes.", "must name a function"),
        ("snr = [0, 10, 20]", "snr = [0, 5, 20]", "evenly spaced"),
        ('why = "It diverges."', "why = 3", "must be text"),
    ],
)
def test_a_mistake_gives_its_line_and_cause(written, right, wrong, cause):
    line = STUDY[: STUDY.index(right)].count("\n") + 1
    with pytest.raises(ValueError, match=rf"study.md:{line}: .*{cause}"):
        written(STUDY.replace(right, wrong))


def test_the_built_in_studies_read_as_pages_and_their_sliders_pass_through_their_own_values():
    assert 'id="thesis-4.3"' in study_body(read_study(FOLDER / "thesis" / "study.md"))
    for exhibit in (*EXHIBITS.values(), *LESSONS):
        for name, stops in exhibit.sliders.items():
            assert exhibit.complete({})[name] in stops and (exhibit in LESSONS or 3 <= len(stops) <= 5)


def test_the_row_in_question_is_that_of_the_printed_table():
    cells = EXHIBITS["slides-table-gamma"].options["cells"]
    assert list(EXHIBITS["slides-printed-row"].options["row"]) == [c for c in cells if c.method == "hcrb-gamma"]
