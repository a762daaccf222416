import pytest

from sparsedash.study.lecture import EXAMPLES
from sparsedash.web.own.comparison import comparison_exhibit
from tests.built_in import EXHIBITS, LESSONS, find


def words(exhibit, **given):
    settings = exhibit.resolve(given)
    return exhibit.title_at(settings), exhibit.caption_at(settings)


def test_at_its_own_settings_every_exhibit_has_its_own_words():
    for exhibit in (*EXHIBITS.values(), *LESSONS, *EXAMPLES):
        assert words(exhibit) == (exhibit.title, exhibit.caption)
        assert "Changed here" not in exhibit.provenance(exhibit.resolve({}))


def test_the_words_follow_a_changed_setting():
    figure = find("thesis-4.7")
    title, caption = words(figure, N=100)
    assert title == "MSE and bounds at N = 100 (modified)"
    assert caption.startswith("Written for N = 10, M = 5, L = 1, not for the settings shown: “")
    groups = figure.provenance(figure.resolve({"N": 100, "M": 5, "L": 1, "seed": 2}))
    assert groups["Changed here"] == ["N = 100 (was 10)", "seed = 2 (was 1)"]
    assert "M = 5" in groups["Stated in the source"] and "N = 10" not in groups["Stated in the source"]
    assert "trials = 400" in groups["Assumed here"] and "seed = 1" not in groups["Assumed here"]


def test_a_setting_that_a_figure_left_at_its_default_counts_too():
    assert words(find("slides-x-against-M"), T=5)[1].startswith("Written for T = 1,")


@pytest.mark.parametrize(
    ("exhibit", "given"),
    [
        (find("thesis-4.7"), {"trials": 5, "seed": 3}),
        (find("slides-decay"), {"nu": 4}),
        (find("prior"), {"b": 1}),
        (comparison_exhibit(None), {"N": 50}),
    ],
)
def test_words_that_still_hold_stay(exhibit, given):
    assert words(exhibit, **given) == (exhibit.title, exhibit.caption)
