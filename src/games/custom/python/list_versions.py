"""Prints this Python's version and path, and then each whole package as `name==version`."""

from __future__ import annotations

import os
import sys
from importlib import metadata


def is_whole(package: metadata.Distribution) -> bool:
    """Whether its modules are still there. A cleaner of old files may have removed them."""
    paths = [line.rsplit(",", 2)[0] for line in (package.read_text("RECORD") or "").splitlines()]
    modules = [path for path in paths if path.endswith(".py") and path.count("/") <= 1]
    return all(os.path.exists(str(package.locate_file(path))) for path in modules)


print(f"# python {sys.version_info.major}.{sys.version_info.minor} {os.path.realpath(sys.executable)}")
whole = {f"{package.metadata['Name']}=={package.version}" for package in metadata.distributions() if is_whole(package)}
# These two come with the Python itself, and another Python has other versions.
for line in sorted(line for line in whole if line.split("==")[0] not in ("pip", "setuptools")):
    print(line)
