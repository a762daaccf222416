"""The list of lessons, and the page of each."""

from dash import html
from dash.development.base_component import Component

from sparsedash.study.catalogue.lessons import LESSONS, Lesson
from sparsedash.web.pages.exhibit import exhibit_layout
from sparsedash.web.panels import route
from sparsedash.web.screen import Screen


def index() -> Component:
    intro = "Each has one question and one slider. Ask for a guess before anyone moves it."
    items = [html.Li([route(lesson.title, f"lessons/{lesson.id}"), html.P(lesson.caption)]) for lesson in LESSONS]
    return html.Div([html.H1("Lessons"), html.P(intro), html.Ol(items, className="lessons")], className="document")


def layout(screen: Screen) -> Component:
    lesson = screen.exhibit
    assert isinstance(lesson, Lesson)
    following = [route("Next →", f"lessons/{after.id}") for after in LESSONS[LESSONS.index(lesson) + 1 :][:1]]
    answer = html.Details([html.Summary("Show the answer"), html.P(lesson.answer)], className="fold answer")
    return exhibit_layout(screen, [html.Div(following, className="neighbours")], [answer])
