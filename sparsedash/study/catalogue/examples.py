"""The lecture examples on the Your data page."""

from sparsedash.study.catalogue.exhibit import Exhibit
from sparsedash.study.views.examples import Radar, Scan

EXAMPLES = (
    Exhibit(
        "mri",
        "Example",
        "An MRI scan from few samples",
        Scan,
        "A scanner measures the image's Fourier transform, and each sample takes time. The image is sparse after a "
        "change of basis, so the samples left out can be inferred.",
    ),
    Exhibit(
        "radar",
        "Example",
        "Radar targets closer than the beam",
        Radar,
        "The matched filter blurs each target to the width of the array's beam. Knowing that targets are few lets "
        "the sparse estimate tell close ones apart.",
    ),
)
