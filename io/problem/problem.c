/* Reads a problem from JSON. docs/walk.md describes the keys. */
#include "io/problem/problem.h"

#include "io/problem/json.h"

#include <stdlib.h>

static tt_status read_energies(tt_json node, tt_problem_file *file, tt_error *error)
{
    tt_problem *problem = &file->problem;
    problem->groups = 1;
    if (json_is_array(node.value)) {
        TT_TRY(tt_json_list(node, TT_MAX_PROBLEM_GROUPS, &problem->groups, error));
    }
    problem->energies = file->energies = calloc((size_t)problem->groups, sizeof(double));
    if (file->energies == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    file->energies[0] = tt_walk_defaults().energy;
    return node.value ? tt_json_numbers(node, problem->groups, "group", file->energies, error)
                      : TT_OK;
}

#define EACH_GROUP "group in \"energies\""

static tt_status read_matrix(tt_json node, int32_t groups, double *matrix, tt_error *error)
{
    if (groups == 1 && json_is_number(node.value)) {
        return tt_json_number(node, matrix, error);
    }
    TT_TRY(tt_json_sized_list(node, groups, EACH_GROUP, error));
    for (int64_t from = 0; from < groups; from++) {
        TT_TRY(tt_json_numbers(tt_json_element(node, (size_t)from), groups, EACH_GROUP,
                               matrix + from * groups, error));
    }
    return TT_OK;
}

/* `ids` maps the names of materials to their ids. */
static tt_status note_name(tt_json material, json_t *ids, tt_error *error)
{
    const tt_json node = tt_json_member(material, "name");
    const char *name = json_string_value(node.value);
    if (node.value == NULL) {
        return TT_OK;
    }
    if (name == NULL || json_object_get(ids, name) != NULL) {
        return TT_JSON_FAIL(node, error, "%s", "give a string that no other material has");
    }
    return json_object_set(ids, name, json_object_get(material.value, "id")) == 0
               ? TT_OK
               : TT_OUT_OF_MEMORY(error);
}

static tt_status read_material(tt_json node, int64_t index, tt_problem_file *file, tt_error *error)
{
    const int32_t groups = file->problem.groups;
    tt_material *material = &file->materials[index];
    double *total = file->totals + index * groups;
    double *scatter = file->scatters + index * groups * groups;
    material->total = total;
    material->scatter = scatter;
    TT_TRY(tt_json_object(node, "id, name, total, scatter", error));
    TT_TRY(tt_json_integer(tt_json_member(node, "id"), &material->id, error));
    TT_TRY(tt_json_numbers(tt_json_member(node, "total"), groups, EACH_GROUP, total, error));
    const tt_json matrix = tt_json_member(node, "scatter");
    return matrix.value ? read_matrix(matrix, groups, scatter, error) : TT_OK;
}

static tt_status read_materials(tt_json list, tt_problem_file *file, json_t *ids, tt_error *error)
{
    tt_problem *problem = &file->problem;
    const int64_t matrix_size = (int64_t)problem->groups * problem->groups;
    const int64_t most = TT_MAX_PROBLEM_TRANSFERS / matrix_size;
    TT_TRY(tt_json_list(list,
                        most < TT_MAX_PROBLEM_MATERIALS ? (int32_t)most : TT_MAX_PROBLEM_MATERIALS,
                        &problem->material_count, error));
    const size_t count = (size_t)problem->material_count;
    problem->materials = file->materials = calloc(count, sizeof *file->materials);
    file->totals = calloc(count * (size_t)problem->groups, sizeof(double));
    file->scatters = calloc(count * (size_t)matrix_size, sizeof(double));
    if (file->materials == NULL || file->totals == NULL || file->scatters == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (size_t index = 0; index < count; index++) {
        const tt_json node = tt_json_element(list, index);
        TT_TRY(read_material(node, (int64_t)index, file, error));
        TT_TRY(note_name(node, ids, error));
    }
    return TT_OK;
}

static tt_status read_vector(tt_json object, const char *name, double vector[3], tt_error *error)
{
    return tt_json_numbers(tt_json_member(object, name), 3, "of x, y and z", vector, error);
}

static tt_status read_region(tt_json node, const json_t *ids, tt_region *region, tt_error *error)
{
    TT_TRY(tt_json_object(node, "material, low, high, name", error));
    tt_json material = tt_json_member(node, "material");
    const char *name = json_string_value(material.value);
    if (name != NULL) {
        material.value = json_object_get(ids, name);
        if (material.value == NULL) {
            return TT_JSON_FAIL(material, error, "no material has the name \"%.64s\"", name);
        }
    }
    if (tt_json_integer(material, &region->material, NULL) != TT_OK) {
        return TT_JSON_FAIL(material, error, "%s", "give the name or id of a material");
    }
    TT_TRY(read_vector(node, "low", region->low, error));
    return read_vector(node, "high", region->high, error);
}

static tt_status read_regions(tt_json list, tt_problem_file *file, const json_t *ids,
                              tt_error *error)
{
    TT_TRY(tt_json_list(list, TT_MAX_PROBLEM_REGIONS, &file->problem.region_count, error));
    const size_t count = (size_t)file->problem.region_count;
    file->problem.regions = file->regions = calloc(count, sizeof *file->regions);
    if (file->regions == NULL) {
        return TT_OUT_OF_MEMORY(error);
    }
    for (size_t index = 0; index < count; index++) {
        TT_TRY(read_region(tt_json_element(list, index), ids, &file->regions[index], error));
    }
    return TT_OK;
}

static tt_status read_faces(tt_json node, tt_problem *problem, tt_error *error)
{
    if (node.value == NULL) {
        return TT_OK;
    }
    TT_TRY(tt_json_object(node, "x_low, x_high, y_low, y_high, z_low, z_high", error));
    for (int face = 0; face < 6; face++) {
        char name[8];
        snprintf(name, sizeof name, "%c_%s", "xyz"[face / 2], face % 2 ? "high" : "low");
        const tt_json kind = tt_json_member(node, name);
        int choice = 0;
        if (kind.value != NULL) {
            TT_TRY(tt_json_choice(kind, "vacuum, reflecting, reflective", &choice, error));
        }
        problem->reflecting[face / 2][face % 2] = choice > 0;
    }
    return TT_OK;
}

static tt_status read_source(tt_json node, tt_source *source, tt_error *error)
{
    int kind = 0;
    TT_TRY(tt_json_object(node, "kind, position, direction, low, high, spectrum", error));
    TT_TRY(tt_json_choice(tt_json_member(node, "kind"), "point, box, beam", &kind, error));
    source->kind = (tt_source_kind)kind;
    if (source->kind == TT_SOURCE_BOX) {
        TT_TRY(tt_json_object(node, "kind, low, high, spectrum", error));
        TT_TRY(read_vector(node, "low", source->position, error));
        return read_vector(node, "high", source->corner, error);
    }
    if (source->kind == TT_SOURCE_BEAM) {
        TT_TRY(tt_json_object(node, "kind, position, direction, spectrum", error));
        TT_TRY(read_vector(node, "direction", source->direction, error));
    } else {
        TT_TRY(tt_json_object(node, "kind, position, spectrum", error));
    }
    return read_vector(node, "position", source->position, error);
}

static tt_status read_spectrum(tt_json node, tt_problem_file *file, tt_error *error)
{
    if (node.value == NULL) {
        return TT_OK;
    }
    file->problem.spectrum = file->spectrum = calloc((size_t)file->problem.groups, sizeof(double));
    return file->spectrum
               ? tt_json_numbers(node, file->problem.groups, EACH_GROUP, file->spectrum, error)
               : TT_OUT_OF_MEMORY(error);
}

static tt_status read_biasing(tt_json node, tt_problem *problem, tt_error *error)
{
    if (node.value == NULL) {
        return TT_OK;
    }
    TT_TRY(tt_json_object(node, "weight_cutoff, survivor_weight", error));
    const tt_json cutoff = tt_json_member(node, "weight_cutoff");
    TT_TRY(tt_json_number(cutoff, &problem->weight_cutoff, error));
    if (problem->weight_cutoff == 0) {
        return TT_JSON_FAIL(cutoff, error, "%s", "with 0, roulette would never end a history");
    }
    return tt_json_number(tt_json_member(node, "survivor_weight"), &problem->survivor_weight,
                          error);
}

static tt_status read_problem(tt_json root, tt_problem_file *file, json_t *ids, tt_error *error)
{
    TT_TRY(tt_json_object(
        root, "description, energies, materials, regions, faces, source, survival_biasing", error));
    TT_TRY(read_energies(tt_json_member(root, "energies"), file, error));
    TT_TRY(read_materials(tt_json_member(root, "materials"), file, ids, error));
    TT_TRY(read_regions(tt_json_member(root, "regions"), file, ids, error));
    TT_TRY(read_faces(tt_json_member(root, "faces"), &file->problem, error));
    const tt_json source = tt_json_member(root, "source");
    TT_TRY(read_source(source, &file->problem.source, error));
    TT_TRY(read_spectrum(tt_json_member(source, "spectrum"), file, error));
    return read_biasing(tt_json_member(root, "survival_biasing"), &file->problem, error);
}

static tt_status name_file(const char *path, tt_status status, tt_error *error)
{
    if (status == TT_OK || error == NULL) {
        return status;
    }
    const tt_error cause = *error;
    return TT_FAIL(error, status, "%s: %s", path, cause.message);
}

tt_status tt_problem_file_read(const char *path, tt_problem_file *file, tt_error *error)
{
    *file = (tt_problem_file){0};
    tt_json root;
    tt_status status = tt_json_load(path, &root, error);
    if (status == TT_OK) {
        json_t *ids = json_object();
        status = ids ? read_problem(root, file, ids, error) : TT_OUT_OF_MEMORY(error);
        json_decref(ids);
        json_decref(root.value);
    }
    return name_file(path, status, error);
}

void tt_problem_file_free(tt_problem_file *file)
{
    free(file->energies);
    free(file->spectrum);
    free(file->totals);
    free(file->scatters);
    free(file->materials);
    free(file->regions);
}

tt_status tt_walk_read_problem(const char *path, uint64_t seed, tt_walk **walk, tt_error *error)
{
    TT_NEED(walk, error);
    *walk = NULL;
    TT_NEED(path, error);
    tt_problem_file file;
    tt_status status = tt_problem_file_read(path, &file, error);
    if (status == TT_OK) {
        status = name_file(path, tt_walk_create_problem(&file.problem, seed, walk, error), error);
    }
    tt_problem_file_free(&file);
    return status;
}
