"""Builds libtracktally with make and bundles it with the Python module."""

import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError


class BuildLibrary(build_ext):
    def get_ext_filename(self, fullname: str) -> str:
        return fullname.replace(".", "/") + ".so"

    def build_extension(self, extension: Extension) -> None:
        library = f"{self.build_temp}/{extension.name.split('.')[-1]}.so"
        if subprocess.run(["make", f"BUILD={self.build_temp}", library]).returncode != 0:
            raise CompileError(f"make could not build {library}")
        bundled = Path(self.get_ext_fullpath(extension.name))
        bundled.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, bundled)


setup(
    version=re.findall(r'TT_VERSION "(.*)"', Path("include/tracktally.h").read_text())[0],
    ext_modules=[
        Extension("tracktally.libtracktally", sources=[]),
        # Only Mesh.read needs this, and only this needs HDF5.
        Extension("tracktally.libtracktally-meshes", sources=[], optional=True),
    ],
    cmdclass={"build_ext": BuildLibrary},
)
