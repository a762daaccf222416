"""The lecture examples on the Your data page."""

from sparsedash.study.exhibit import Exhibit
from sparsedash.study.views.examples import Radar, Scan, Seismic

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
    Exhibit(
        "deconvolution",
        "Example",
        "Layers of rock from one seismic trace",
        Seismic,
        "Each layer echoes the same pulse, a Ricker wavelet, and the echoes overlap. Neighbouring times give nearly "
        "the same echo, so the estimate names a group of times where it cannot pick one.",
    ),
)
