import html
import json
import re

from sparsedash.experiment.settings import methods, parameters
from sparsedash.study.glossary import terms
from sparsedash.web import glossary
from sparsedash.web.pages import method
from sparsedash.web.reader.markup import markup
from tests.built_in import LIBRARY
from tests.helpers import ROOT


def test_every_entry_is_read_and_names_real_settings():
    text = (ROOT / "sparsedash/study/glossary.md").read_text(encoding="utf-8")
    assert [term.name for term in terms()] == re.findall(r"^## (.+)", text, re.MULTILINE)
    assert all(term.definition.endswith(".") and "<" not in term.definition for term in terms())
    assert {"snr", "N", "M", "L", "b"} <= {term.setting for term in terms()} <= {"", *parameters()}


def test_each_word_has_one_meaning_and_the_default_methods_have_theirs():
    words = [word for term in terms() for word in term.words]
    # The browser joins them into a regular expression.
    assert len(set(words)) == len(words) and all(re.fullmatch(r"[\w -]+", word) for word in words)
    assert {methods()[key].label for key in (*parameters()["methods"].default, "bayes-limit")} <= set(words)


def test_every_link_has_its_place_on_the_method_page():
    page = markup(method.document(LIBRARY, None, str))
    index = json.loads(html.unescape(re.search(r'data-index="(.*?)"', markup(glossary.index()))[1]))
    assert index and all(page.count(f'id="{term["anchor"]}"><dt>{term["name"]}<') == 1 for term in index)
    assert page.count('id="glossary"') == 1
