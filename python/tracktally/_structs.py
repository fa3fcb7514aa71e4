"""The structs of tracktally.h, under their C names. A test checks their layout against it."""

from ctypes import Structure, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_int64, c_void_p
from ctypes import c_size_t
from typing import Any


def _each(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class tt_error(Structure):
    _fields_ = [("status", c_int), ("segment", c_int64), ("message", c_char * 1024)]


class tt_segments(Structure):
    _fields_ = [
        ("count", c_int64),
        *_each(c_void_p, "x y z u v w length energy weight material history"),
        ("memory", c_int),
    ]


class tt_extended_segments(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("segments", tt_segments),
        *_each(c_void_p, "time time_end particle"),
    ]


class tt_axis(Structure):
    _fields_ = [("count", c_int64), ("low", c_double), ("high", c_double), ("edges", c_void_p)]


class tt_mesh_options(Structure):
    _fields_ = [("kind", c_int), ("axis", tt_axis * 3), ("origin", c_double * 3)]


class tt_tetrahedra(Structure):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_int64, "vertex_count cell_count"),
        *_each(c_void_p, "vertices cells"),
    ]


class tt_kernel_info(Structure):
    _fields_ = [
        *_each(c_char_p, "name description"),
        *_each(c_bool, "on_gpu curved_meshes built"),
        ("obstacle", c_char_p),
    ]


class tt_response(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("rows", c_int64),
        *_each(c_void_p, "energy energy_high value material"),
    ]


class tt_tally_options(Structure):
    _fields_ = [
        ("mesh", c_void_p),
        ("kernel", c_char_p),
        ("groups", c_int32),
        ("energy_edges", c_void_p),
        ("response_count", c_int32),
        ("responses", c_void_p),
        ("edge_rule", c_int),
        ("exact", c_bool),
        ("storage", c_int),
        ("stream", c_void_p),
        ("profile", c_bool),
    ]


class tt_tally_details(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("interpolation", c_int),
        ("response_particles", c_void_p),
        ("source_rate", c_double),
        ("time_bins", c_int32),
        ("time_edges", c_void_p),
        ("material_bins", c_int32),
        ("materials", c_void_p),
        ("diagnose", c_bool),
    ]


class tt_diagnosis(Structure):
    _fields_ = [*_each(c_double, "vov top_share"), ("top_history", c_int64)]


class tt_suspect(Structure):
    _fields_ = [
        *_each(c_int64, "history bins"),
        ("score", c_double),
        ("bin", c_int64),
        ("top_share", c_double),
    ]


class tt_verdict(Structure):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_int64, "scored_bins high_error_bins high_vov_bins failing_bins suspect_count"),
        ("suspects", tt_suspect * 5),
    ]


class tt_box(Structure):
    _fields_ = _each(c_int64 * 3, "first count")


class tt_counts(Structure):
    _fields_ = [
        *_each(c_int64, "histories batches segments crossings"),
        *_each(c_int64, "segments_outside_energy segments_without_response"),
        *_each(c_double, "length length_outside_energy"),
    ]


class tt_filter_counts(Structure):
    _fields_ = [
        ("size", c_size_t),
        *_each(c_int64, "segments_outside_materials segments_outside_time"),
        *_each(c_double, "length_outside_materials length_outside_time"),
    ]


class tt_strided(Structure):
    _fields_ = [("data", c_void_p), ("type", c_int), ("stride", c_int64)]


class tt_slots(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("memory", c_int),
        ("capacity", c_int64),
        *_each(tt_strided, "count live x y z u v w length x_end y_end z_end weight"),
        *_each(tt_strided, "energy group group_energies"),
        ("group_count", c_int64),
        *_each(tt_strided, "material particle time time_end"),
    ]


class tt_summary(Structure):
    _fields_ = [
        ("counts", tt_counts),
        ("length_inside", c_double),
        *_each(c_int64, "bins scored_bins converged_bins"),
        ("mean_square_error", c_double),
        ("kernel", c_char_p),
        ("storage", c_int),
        ("bytes", c_int64),
    ]
