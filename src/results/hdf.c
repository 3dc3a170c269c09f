#include "results/hdf.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* This must precede every other HDF5 call, and setenv is safe only before there are threads. The
 * variable is the one switch for locking that every release since 1.10.1 has. HDF5's exit handler
 * crashes on a file that could not be closed, as on a full disk. */
__attribute__((constructor)) static void configure_library(void) {
    setenv("HDF5_USE_FILE_LOCKING", "FALSE", 1);
    H5dont_atexit();
}

/* Whole chunks go in and out, so HDF5's own cache of them would only delay errors. */
static hid_t file_access(void) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_cache(access, 0, 0, 0, 1) >= 0)
        return access;
    hdf_close(access);
    return H5I_INVALID_HID;
}

hid_t hdf_open(const char *path) {
    hid_t access = file_access();
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    hdf_close(access);
    return file;
}

/* Before the format of 1.10 the index of chunks had no checksum, and a lost chunk read as zeros. */
hid_t hdf_create(const char *path) {
    hid_t access = file_access(), creation = H5Pcreate(H5P_FILE_CREATE), file = H5I_INVALID_HID;
    if (H5Pset_link_creation_order(creation, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED) >= 0 &&
        H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110) >= 0)
        file = H5Fcreate(path, H5F_ACC_EXCL, creation, access);
    hdf_close(creation);
    hdf_close(access);
    return file;
}

bool hdf_is_foreign(const char *path) {
    hid_t file = hdf_open(path);
    bool foreign = file < 0 ? H5Fis_hdf5(path) == 0 : H5Aexists(file, "manifest_checksum") == 0;
    hdf_close(file);
    return foreign;
}

/* Fletcher's checksum passes a chunk that has been wiped to zeros. That of zlib does not, and at
 * level 0 nothing is compressed. */
bool hdf_guard_chunks(hid_t creation) {
    return (H5Zfilter_avail(H5Z_FILTER_DEFLATE) > 0 ? H5Pset_deflate(creation, 0)
                                                    : H5Pset_fletcher32(creation)) >= 0;
}

bool hdf_close(hid_t id) {
    return id > 0 && H5Idec_ref(id) >= 0;
}

hid_t hdf_memory_type(column_type type) {
    return type == COLUMN_REAL    ? H5T_NATIVE_DOUBLE
           : type == COLUMN_WHOLE ? H5T_NATIVE_INT32
                                  : H5T_NATIVE_INT8;
}

hid_t hdf_text_type(size_t size) {
    hid_t type = H5Tcopy(H5T_C_S1);
    if (H5Tset_size(type, size) >= 0 && H5Tset_cset(type, H5T_CSET_UTF8) >= 0 &&
        (size == H5T_VARIABLE || H5Tset_strpad(type, H5T_STR_NULLPAD) >= 0))
        return type;
    hdf_close(type);
    return H5I_INVALID_HID;
}

typedef struct {
    hid_t memory, file;
} selection;

static bool select_rows(hid_t dataset, hsize_t first, hsize_t count, selection *rows) {
    *rows = (selection){H5Screate_simple(1, &count, NULL), H5Dget_space(dataset)};
    return H5Sget_simple_extent_ndims(rows->file) == 1 &&
           H5Sselect_hyperslab(rows->file, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0;
}

static void close_selection(selection rows) {
    hdf_close(rows.memory);
    hdf_close(rows.file);
}

bool hdf_read_rows(hid_t dataset, hid_t type, int64_t first, int64_t count, void *data) {
    selection rows;
    bool ok = select_rows(dataset, first, count, &rows) &&
              H5Dread(dataset, type, rows.memory, rows.file, H5P_DEFAULT, data) >= 0;
    close_selection(rows);
    return ok;
}

bool hdf_write_rows(hid_t dataset, hid_t type, int64_t first, int64_t count, const void *data) {
    selection rows;
    bool ok = select_rows(dataset, first, count, &rows) &&
              H5Dwrite(dataset, type, rows.memory, rows.file, H5P_DEFAULT, data) >= 0;
    close_selection(rows);
    return ok;
}

static bool put_attribute(hid_t owner, const char *name, hid_t stored_type, hid_t type,
                          const void *value) {
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(owner, name, stored_type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool ok = H5Awrite(attribute, type, value) >= 0;
    hdf_close(space);
    return hdf_close(attribute) && ok;
}

bool hdf_put_text(hid_t owner, const char *name, const char *text) {
    hid_t type = hdf_text_type(H5T_VARIABLE);
    bool ok = put_attribute(owner, name, type, type, (const void *)&text);
    hdf_close(type);
    return ok;
}

bool hdf_put_number(hid_t owner, const char *name, double value) {
    bool whole = value == floor(value) && fabs(value) <= 0x1p53;
    return put_attribute(owner, name, whole ? H5T_STD_I64LE : H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE,
                         &value);
}

static bool get_attribute(hid_t owner, const char *name, hid_t type, void *value) {
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool ok = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    hdf_close(space);
    hdf_close(attribute);
    return ok;
}

bool hdf_get_whole(hid_t owner, const char *name, int64_t *value) {
    return get_attribute(owner, name, H5T_NATIVE_INT64, value);
}

/* Text of variable length lies in a heap that has no checksum, and HDF5 may crash on reading a
 * damaged one. So whatever is read back is of fixed length. */
static bool put_fixed_text(hid_t owner, const char *name, const char *text) {
    hid_t type = hdf_text_type(strlen(text));
    bool ok = put_attribute(owner, name, type, type, text);
    hdf_close(type);
    return ok;
}

static char *get_fixed_text(hid_t owner, const char *name) {
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT), type = H5Aget_type(attribute);
    char *text = H5Tis_variable_str(type) == 0 ? calloc(H5Tget_size(type) + 1, 1) : NULL;
    if (text && !get_attribute(owner, name, type, text)) {
        free(text);
        text = NULL;
    }
    hdf_close(type);
    hdf_close(attribute);
    return text;
}

typedef struct {
    char name[64];
    hex_text value;
} checksum_attribute;

static checksum_attribute checksum_of(const char *name, const char *text) {
    checksum_attribute checksum = {.value = hex_of(fingerprint_text(0, text))};
    snprintf(checksum.name, sizeof checksum.name, "%s_checksum", name);
    return checksum;
}

bool hdf_put_json(hid_t owner, const char *name, const cJSON *item) {
    char *text = json_print(item, false);
    if (!text)
        return false;
    checksum_attribute checksum = checksum_of(name, text);
    bool ok = put_fixed_text(owner, name, text) &&
              put_fixed_text(owner, checksum.name, checksum.value.text);
    free(text);
    return ok;
}

cJSON *hdf_get_json(hid_t owner, const char *name) {
    char *text = get_fixed_text(owner, name);
    if (!text)
        return NULL;
    checksum_attribute checksum = checksum_of(name, text);
    char *stored = get_fixed_text(owner, checksum.name);
    cJSON *item = stored && strcmp(stored, checksum.value.text) == 0 ? cJSON_Parse(text) : NULL;
    free(stored);
    free(text);
    return item;
}
