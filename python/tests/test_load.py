"""tracktally.load, on the results that release 1.0 wrote."""

import csv
import importlib.util
import random
import shutil
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import tracktally as tt

FILES = Path(__file__).parents[2] / "tests/released/files"
needs_h5py = unittest.skipUnless(importlib.util.find_spec("h5py"), "no h5py")


def rows_of(name: str) -> list[dict[str, str]]:
    with open(FILES / f"{name}.csv", newline="") as file:
        return list(csv.DictReader(file))


class Load(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.scratch)

    def write(self, text: str) -> Path:
        path = self.scratch / "again.CSV"
        path.write_text(text, encoding="utf-8")
        return path

    def assert_holds(self, result: tt.Result, rows: list[dict[str, str]]) -> None:
        for row in rows:
            at = tuple(int(row[name]) for name in ("group", "i", "j", "k"))
            for name, (mean, deviation) in {"flux": result.flux, **result.responses}.items():
                self.assertEqual(mean[at], float(row[name]))
                assert_array_equal(deviation[at], float(row[f"{name}_sd"] or "nan"))
            assert_allclose(result.volumes[at[1:]], float(row["volume"]), rtol=1e-13)
            for name, index in zip(result.axes[1:], at[1:]):
                low, high = result.edges[name][index : index + 2]
                shift = result.origin[2] if name == "z" else 0
                assert_allclose(high - low, float(row[f"d{name}"]), rtol=1e-12)
                assert_allclose(shift + (low + high) / 2, float(row[name]), atol=1e-12)
            if "energy_low" in row:
                group = result.edges["energy"][at[0] : at[0] + 2].tolist()
                self.assertEqual(group, [float(row["energy_low"]), float(row["energy_high"])])

    @needs_h5py
    def test_hdf5_holds_the_rows_of_its_csv(self) -> None:
        for name in ("dense", "exact", "groups", "responses", "cylinder", "sphere", "one_batch"):
            with self.subTest(name):
                self.assert_holds(tt.load(FILES / f"{name}.h5"), rows_of(name))

    def test_csv_holds_its_rows(self) -> None:
        for name in ("dense", "groups", "responses", "cylinder", "sphere"):
            with self.subTest(name):
                self.assert_holds(tt.load(FILES / f"{name}.csv"), rows_of(name))

    def test_one_batch_has_no_deviation(self) -> None:
        text = "i,j,k,group,x,y,z,volume,flux,flux_sd,dx,dy,dz,'=a,'=a_sd\n"
        result = tt.load(self.write(text + "0,0,0,0,1,1,1,8,5,,2,2,2,7,\n"))
        assert_array_equal(np.ravel(result.flux), [5, np.nan])
        assert_array_equal(np.ravel(result.responses["=a"]), [7, np.nan])

    @needs_h5py
    def test_axes_have_names_and_units(self) -> None:
        sphere = tt.load(str(FILES / "sphere.h5"))
        self.assertEqual(sphere.axes, ("energy", "r", "theta", "phi"))
        self.assertEqual(list(sphere.axis_units.values()), ["eV", "cm", "rad", "rad"])
        self.assertEqual(sphere.units["flux"], "1/cm^2 per source history")
        self.assertEqual(tt.load(FILES / "one_batch.h5").batches, 1)
        for name in ("sphere", "cylinder", "responses"):
            text, binary = (tt.load(FILES / f"{name}.{end}") for end in ("csv", "h5"))
            self.assertEqual(text.units, binary.units)
            count = 2 if name == "cylinder" else 3
            assert_allclose(text.origin[:count], binary.origin[:count], atol=1e-14)

    @needs_h5py
    def test_a_box_reads_part_of_a_mesh_too_large_to_hold(self) -> None:
        with mock.patch("os.sysconf", return_value=4096):  # 16 MB of memory
            with self.assertRaisesRegex(tt.ResourceError, "give a box"):
                tt.load(FILES / "huge.h5", np.s_[:, :, :1])
        row = rows_of("huge")[0]
        box = tuple(slice(int(row[name]), int(row[name]) + 1) for name in "ijk")
        self.assert_holds(tt.load(FILES / "huge.h5", box), [row | dict.fromkeys("ijk", "0")])

    def test_a_box_cuts_the_edges_too(self) -> None:
        whole, part = tt.load(FILES / "dense.csv"), tt.load(FILES / "dense.csv", np.s_[1:, :, :1])
        assert_array_equal(part.flux.mean, whole.flux.mean[:, 1:, :, :1])
        assert_allclose(part.edges["x"], whole.edges["x"][1:])

    def test_a_csv_saved_again_gives_the_same(self) -> None:
        header, *lines = (FILES / "groups.csv").read_text().splitlines()
        random.Random(1).shuffle(lines)
        text = "\r\n".join(["\ufeffA title", "", header.upper(), *lines, ",,,", ""])
        for again in (text, text.replace(",", "\t"), text.replace(",", ";").replace(".", ",")):
            self.assert_holds(tt.load(self.write(again)), rows_of("groups"))

    def test_a_bad_csv_says_why(self) -> None:
        header, first, *rest = (FILES / "dense.csv").read_text().splitlines(keepends=True)
        for lines, cause in [
            ([header, *rest], "--nonzero"),
            ([header, first, first, *rest[1:]], "every bin once"),
            ([header, first, "0,0,x,0\n"], "line 3: k needs a finite number"),
            ([header, "0,0,0,0,nan\n"], "line 2: x needs a finite number"),
            ([header.replace("flux_sd", "sd"), first], "named flux_sd"),
            ([header.replace("dx", "width"), first], "widths"),
            ([header], "no rows"),
            ([first], "not a result"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(tt.InputError, cause):
                tt.load(self.write("".join(lines)))

    @needs_h5py
    def test_another_file_says_what_it_is(self) -> None:
        shutil.copy(FILES / "dense.ckpt", self.scratch / "saved.h5")
        (self.scratch / "cut.h5").write_bytes((FILES / "dense.h5").read_bytes()[:2000])
        for path, cause in [
            (self.scratch / "saved.h5", "tracktally merge"),
            (self.scratch / "cut.h5", "cannot read"),
            (self.scratch / "none.csv", "No such file"),
            (FILES / "tracks/shield.h5", "not a tracktally result"),
            (self.scratch / "flux.vtr", ".h5 or .csv"),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(tt.InputError, cause):
                tt.load(path)
