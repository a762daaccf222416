"""Settings of a link that change how any page is shown, and none of its numbers."""

from sparsedash.params import Choices, Parameter, switch
from sparsedash.study.exhibit import Exhibit

PRESENT = switch("present", "Presenter mode", "Large type, thick lines and keys for the sliders.")
EMBED = switch("embed", "Embedded", "No header, and other sites may frame the page.")


def may_be_framed(path: str) -> bool:
    """Pages that take a visitor's files may not be put inside another site. `path` is from the site's root."""
    return path.partition("/")[0] != "data"


def display_parameters(exhibit: Exhibit) -> dict[str, Parameter]:
    names = {"none": "", **dict.fromkeys(exhibit.parameters(), "")}
    controls = Choices("controls", "Controls", None, "Show only these sliders.", names)
    return {parameter.name: parameter for parameter in (controls, PRESENT, EMBED)}
