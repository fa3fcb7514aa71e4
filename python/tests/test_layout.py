"""The ctypes structs must lie in memory as the header's do."""

import ctypes
import os
import subprocess
import unittest

from tracktally import _structs


class LayoutTest(unittest.TestCase):
    def test_sizes_and_offsets_match_the_header(self) -> None:
        claims = []
        for name, struct in vars(_structs).items():
            if name.startswith("tt_"):
                claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
                for field, kind in struct._fields_:
                    claims.append(f"offsetof({name}, {field}) == {getattr(struct, field).offset}")
                    claims.append(f"sizeof((({name} *)0)->{field}) == {ctypes.sizeof(kind)}")
        self.assertGreater(len(claims), 100)
        compiler = subprocess.run(
            ["cc", "-fsyntax-only", "-include", "include/tracktally.h", "-x", "c", "-"],
            input="".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims),
            env=os.environ | {"LD_PRELOAD": ""},
            capture_output=True,
            text=True,
        )
        self.assertEqual(compiler.returncode, 0, compiler.stderr)
