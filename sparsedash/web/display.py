"""Settings of a link that change how any page is shown, and none of its numbers."""

from sparsedash.catalogue.exhibit import Exhibit
from sparsedash.params import Choice, Choices, Parameter

_YES_NO = {"no": "No", "yes": "Yes"}
PRESENT = Choice("present", "Presenter mode", "no", "Large type, thick lines and keys for the sliders.", _YES_NO)
EMBED = Choice("embed", "Embedded", "no", "No header, and other sites may frame the page.", _YES_NO)


def display_parameters(exhibit: Exhibit) -> dict[str, Parameter]:
    names = {"none": "", **dict.fromkeys(exhibit.parameters(), "")}
    controls = Choices("controls", "Controls", None, "Show only these sliders.", names)
    return {parameter.name: parameter for parameter in (controls, PRESENT, EMBED)}
