"""The parts of the thesis and the slides, by short names."""

from sparsedash.study.built_in import built_in

LIBRARY = built_in()
EXHIBITS, EXPLORE, LESSONS, find = LIBRARY.exhibits, LIBRARY.explore, LIBRARY.lessons, LIBRARY.find
QUESTIONS = EXPLORE.claims
