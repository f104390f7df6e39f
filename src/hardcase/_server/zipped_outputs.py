"""A zip of outputs. It is stored as it came, and opened for each grade."""

from __future__ import annotations

import io

from hardcase._errors import UsageError
from hardcase._problem.model import Source
from hardcase._programs.outputs import OUTPUTS, outputs_in_zip
from hardcase._server.refusals import RefusedError

_LIMIT_MIB = 32


def unzipped(content: bytes) -> Source:
    try:
        files = outputs_in_zip(io.BytesIO(content), "the zip", _LIMIT_MIB)
    except UsageError as cause:
        raise RefusedError(422, str(cause)) from cause
    if not files:
        raise RefusedError(422, "the zip holds no outputs")
    return Source("submission", files, OUTPUTS)
