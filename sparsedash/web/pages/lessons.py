"""The list of lessons, and the page of each."""

from dash import html
from dash.development.base_component import Component

from sparsedash.study.lesson import Lesson
from sparsedash.study.library import Library
from sparsedash.web.pages.exhibit import exhibit_layout
from sparsedash.web.panels import route
from sparsedash.web.screen import Screen


def index(library: Library) -> Component:
    intro = "Each has one question and one slider. Ask for a guess before anyone moves it."
    intro = intro if library.lessons else "This site has no lessons."
    items = [
        html.Li([route(lesson.title, f"lessons/{lesson.id}"), html.P(lesson.caption)]) for lesson in library.lessons
    ]
    return html.Div([html.H1("Lessons"), html.P(intro), html.Ol(items, className="lessons")], className="document")


def following(library: Library, lesson: Lesson) -> Component:
    later = library.lessons[library.lessons.index(lesson) + 1 :]
    return html.Div([route("Next →", f"lessons/{after.id}") for after in later[:1]], className="neighbours")


def answer(lesson: Lesson) -> Component:
    return html.Details([html.Summary("Show the answer"), html.P(lesson.answer)], className="fold answer")


def layout(library: Library, screen: Screen) -> Component:
    lesson = screen.exhibit
    assert isinstance(lesson, Lesson)
    return exhibit_layout(screen, [following(library, lesson)], [answer(lesson)])
