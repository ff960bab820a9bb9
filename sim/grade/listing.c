/* Listing and reading the files of a folder or a zip. */
#include "grade/listing.h"

#include <errno.h>
#include <zip.h>

#include "base/limits.h"
#include "base/os.h"
#include "base/text.h"
#include "grade/report_files.h"

#define IS_A_LINK SENTENCE("It is a link, and links are never followed.")

/* Reference-counted: it stays open for as long as one of its Files exists. */
struct Archive {
    zip_t *zip;
    GBytes *bytes; /* of a zip inside a submission */
};

static void archive_clear(gpointer pointer) {
    Archive *archive = pointer;
    if (archive->zip) zip_discard(archive->zip);
    g_bytes_unref(archive->bytes);
}

static void archive_release(Archive *archive) {
    if (archive) g_rc_box_release_full(archive, archive_clear);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Archive, archive_release)

static void file_free(gpointer pointer) {
    File *file = pointer;
    g_free(file->path);
    g_free(file->problem);
    g_free(file->on_disk);
    archive_release(file->archive);
    g_free(file);
}

static bool ends_in(const char *path, const char *suffix) {
    size_t length = strlen(path), wanted = strlen(suffix);
    return length >= wanted && g_ascii_strcasecmp(path + length - wanted, suffix) == 0;
}

bool listing_is_zip(const File *file) {
    return !file->problem && ends_in(file->path, ".zip");
}

static bool is_litter(const char *name) {
    static const char *const litter[] = {"__MACOSX", "Thumbs.db", "desktop.ini", NULL};
    return (name[0] == '.' && strcmp(name, "..") != 0) || g_str_has_prefix(name, "~$") ||
           g_strv_contains(litter, name);
}

static File *add_file(GPtrArray *files, const char *folder, const char *name) {
    static const char *const unopened[] = {".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"};
    GString *path = g_string_new(folder);
    text_append_short(path, str_of(name), G_MAXINT);
    File *file = g_new0(File, 1);
    file->path = g_string_free(path, FALSE);
    for (size_t i = 0; i < G_N_ELEMENTS(unopened); i++)
        if (ends_in(name, unopened[i])) file->problem = say("Of archives, only zips are opened.");
    g_ptr_array_add(files, file);
    return file;
}

static void set_problem(File *file, const char *problem) {
    g_free(file->problem);
    file->problem = g_strdup(problem);
}

static void set_system_problem(File *file, int cause) {
    g_free(file->problem);
    file->problem = say("{cause}.", PLACE(cause, g_strerror(cause)));
}

static gint compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp((*(File *const *)a)->path, (*(File *const *)b)->path);
}

/* NULL if the name is UTF-8 already, or is not in that encoding. */
static char *from_encoding(const char *name, const char *encoding) {
    if (!encoding || g_utf8_validate(name, -1, NULL)) return NULL;
    return g_convert(name, -1, "UTF-8", encoding, NULL, NULL, NULL);
}

/* Returns errno if the folder cannot be listed. */
static int list_folder(GPtrArray *files, const char *on_disk, const char *path, const OsFile *skip,
                       const char *encoding) {
    g_autoptr(GDir) folder = g_dir_open(on_disk, 0, NULL);
    if (!folder) return errno;
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(on_disk, name, NULL);
        OsFile info = {0};
        int cause = os_file_describe_link(child, &info) ? 0 : errno;
        bool skipped = !cause && info.device == skip->device && info.inode == skip->inode;
        if (skipped || is_litter(name)) continue;

        g_autofree char *converted = from_encoding(name, encoding);
        g_autofree char *listed =
            g_strconcat(converted ? converted : name, info.kind == OS_FILE_FOLDER ? "/" : "", NULL);
        File *file = add_file(files, path, listed);
        file->on_disk = g_steal_pointer(&child);
        file->size_bytes = info.size_bytes;
        if (info.kind == OS_FILE_FOLDER)
            cause = list_folder(files, file->on_disk, file->path, skip, encoding);
        else if (info.kind != OS_FILE_ORDINARY)
            set_problem(file, info.kind == OS_FILE_LINK ? IS_A_LINK
                                                        : SENTENCE("It is not an ordinary file."));
        if (cause) set_system_problem(file, cause);
    }
    return 0;
}

/* An entry's path with "/" between its parts, or NULL for litter. */
static char *entry_path(zip_t *zip, zip_uint64_t index, const char *encoding) {
    const char *raw = zip_get_name(zip, index, ZIP_FL_ENC_RAW);
    if (!raw) return NULL;
    /* Windows writes names in its own code page and does not say so. The default is Chinese. */
    g_autofree char *converted = from_encoding(raw, encoding ? encoding : "GB18030");
    const char *name = converted ? converted : zip_get_name(zip, index, ZIP_FL_ENC_GUESS);
    g_auto(GStrv) parts = g_strsplit_set(name ? name : raw, "/\\", -1);
    g_autoptr(GString) path = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (strcmp(*part, ".") == 0) continue;
        if (is_litter(*part)) return NULL;
        g_string_append(g_string_append(path, *part), part[1] ? "/" : "");
    }
    return path->len ? g_strdup(path->str) : NULL;
}

/* A zip made on Unix keeps the file's mode in the upper half of its attributes. */
static bool is_unix_link(zip_uint32_t attributes) {
    enum { TYPE_BITS = 0170000, TYPE_LINK = 0120000 };
    return (attributes >> 16 & TYPE_BITS) == TYPE_LINK;
}

static void list_archive(GPtrArray *files, Archive *archive, const char *folder,
                         const char *encoding) {
    zip_uint64_t count = (zip_uint64_t)zip_get_num_entries(archive->zip, 0);
    for (zip_uint64_t index = 0; index < count; index++) {
        g_autofree char *path = entry_path(archive->zip, index, encoding);
        if (!path) continue;
        File *file = add_file(files, folder, path);
        file->archive = g_rc_box_acquire(archive);
        file->index = index;
        zip_stat_t info;
        if (zip_stat_index(archive->zip, index, 0, &info) == 0) file->size_bytes = info.size;

        zip_uint8_t system = 0;
        zip_uint32_t attributes = 0;
        zip_file_get_external_attributes(archive->zip, index, 0, &system, &attributes);
        if (system == ZIP_OPSYS_UNIX && is_unix_link(attributes)) set_problem(file, IS_A_LINK);
    }
}

/* Opens the zip at `path`, or else in `bytes`. The error's message does not name it. */
static Archive *archive_open(const char *path, GBytes *bytes, size_t most_files, GError **error) {
    g_autoptr(Archive) archive = g_rc_box_new0(Archive);
    archive->bytes = bytes ? g_bytes_ref(bytes) : NULL;
    zip_error_t fault;
    zip_error_init(&fault);
    zip_source_t *source = path ? zip_source_file_create(path, 0, 0, &fault)
                                : zip_source_buffer_create(g_bytes_get_data(bytes, NULL),
                                                           g_bytes_get_size(bytes), 0, &fault);
    archive->zip = source ? zip_open_from_source(source, ZIP_RDONLY, &fault) : NULL;
    bool opened = archive->zip != NULL;
    if (!opened) {
        zip_source_free(source);
        fail_with(error, STATUS_USAGE, "It cannot be opened as a zip ({cause}).",
                  PLACE(cause, zip_error_strerror(&fault)));
    } else if ((size_t)zip_get_num_entries(archive->zip, 0) > most_files) {
        opened = fail_with(error, STATUS_USAGE, "It goes past the limit of {limit} files.",
                           PLACE(limit, path ? LIMIT_DOWNLOAD_FILES : LIMIT_UPLOAD_FILES));
    }
    zip_error_fini(&fault);
    return opened ? g_steal_pointer(&archive) : NULL;
}

static bool too_large(GError **error, size_t limit_bytes) {
    return fail_with(error, STATUS_USAGE, "It is larger than the limit of {limit} MiB.",
                     PLACE(limit, limit_bytes / MIB));
}

static bool system_refused(GError **error, int cause) {
    return fail_with(error, STATUS_USAGE, "{cause}.", PLACE(cause, g_strerror(cause)));
}

static bool list_download(GPtrArray *files, const Download *download, GError **error) {
    const char *path = download->path;
    OsFile info, skipped = {0};
    if (!os_file_describe(path, &info)) return system_refused(error, errno);
    if (info.kind == OS_FILE_FOLDER) {
        os_file_describe(download->skip, &skipped);
        int cause = list_folder(files, path, "", &skipped, download->encoding);
        return !cause || system_refused(error, cause);
    }
    if (download->student && info.kind == OS_FILE_ORDINARY && !ends_in(path, ".zip")) {
        g_autofree char *name = g_path_get_basename(path);
        File *file = add_file(files, "", name);
        file->on_disk = g_strdup(path);
        file->size_bytes = info.size_bytes;
        return true;
    }
    if (info.size_bytes > LIMIT_DOWNLOAD_BYTES) return too_large(error, LIMIT_DOWNLOAD_BYTES);
    g_autoptr(Archive) archive = archive_open(path, NULL, LIMIT_DOWNLOAD_FILES, error);
    if (archive) list_archive(files, archive, "", download->encoding);
    return archive != NULL;
}

/* Sorts the files, and leaves out the reports that streamlab wrote among them. */
static void finish_list(GPtrArray *files) {
    g_ptr_array_sort(files, compare_paths);
    g_autofree const char **paths = g_new(const char *, files->len + 1);
    for (guint i = 0; i < files->len; i++) paths[i] = ((File *)files->pdata[i])->path;
    g_autofree bool *ours = report_files_among(paths, files->len);
    guint kept = 0;
    for (guint i = 0; i < files->len; i++) {
        if (ours[i]) continue;
        gpointer dropped = files->pdata[kept];
        files->pdata[kept++] = files->pdata[i];
        files->pdata[i] = dropped;
    }
    g_ptr_array_set_size(files, (gint)kept);
}

GPtrArray *listing_new(const Download *download, GError **error) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(file_free);
    g_autoptr(GError) cause = NULL;
    if (!list_download(files, download, &cause)) {
        fail_with(error, STATUS_USAGE,
                  "{path}: {cause} Give a folder of submissions, or a zip of one.",
                  PLACE(path, download->path), PLACE(cause, cause->message));
        return NULL;
    }
    finish_list(files);
    return g_steal_pointer(&files);
}

static Archive *open_inner(const File *zip, Allowance *allowance, GError **error) {
    if (zip->size_bytes > allowance->bytes) {
        fail_with(error, STATUS_USAGE,
                  "It goes past the limit of {limit} MiB for one student's zips.",
                  PLACE(limit, LIMIT_UPLOAD_BYTES / MIB));
        return NULL;
    }
    allowance->bytes -= zip->size_bytes;
    g_autoptr(GBytes) bytes = listing_read(zip, LIMIT_UPLOAD_BYTES, error);
    return bytes ? archive_open(NULL, bytes, allowance->files, error) : NULL;
}

GPtrArray *listing_unzip(File *zip, const char *encoding, Allowance *allowance) {
    GPtrArray *files = g_ptr_array_new_with_free_func(file_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(Archive) archive = open_inner(zip, allowance, &error);
    if (!archive) {
        g_assert(error);
        set_problem(zip, error->message);
        return files;
    }
    allowance->files -= (size_t)zip_get_num_entries(archive->zip, 0);
    g_autofree char *folder = g_strconcat(zip->path, "/", NULL);
    list_archive(files, archive, folder, encoding);
    for (guint i = 0; i < files->len; i++) {
        File *file = files->pdata[i];
        file->own = zip->own;
        file->upload = zip->upload;
    }
    finish_list(files);
    return files;
}

/* Asks for one byte more than the entry declares: that finds a false size and a bad checksum. */
static GBytes *read_entry(const File *file, GError **error) {
    zip_file_t *entry = zip_fopen_index(file->archive->zip, file->index, 0);
    if (!entry) {
        fail_with(error, STATUS_USAGE, "It cannot be unpacked ({cause}).",
                  PLACE(cause, zip_strerror(file->archive->zip)));
        return NULL;
    }
    g_autofree char *bytes = g_malloc(file->size_bytes + 1);
    bool whole = zip_fread(entry, bytes, file->size_bytes) == (zip_int64_t)file->size_bytes &&
                 zip_fread(entry, bytes + file->size_bytes, 1) == 0;
    zip_fclose(entry);
    if (whole) return g_bytes_new_take(g_steal_pointer(&bytes), file->size_bytes);
    fail_with(error, STATUS_USAGE, "It is damaged inside its zip.");
    return NULL;
}

GBytes *listing_read(const File *file, size_t limit_bytes, GError **error) {
    char *bytes;
    size_t length;
    if (file->problem)
        fail_with(error, STATUS_USAGE, "{problem}", PLACE(problem, file->problem));
    else if (file->size_bytes > limit_bytes)
        too_large(error, limit_bytes);
    else if (file->archive)
        return read_entry(file, error);
    else if (g_file_get_contents(file->on_disk, &bytes, &length, NULL))
        return g_bytes_new_take(bytes, length);
    else
        system_refused(error, errno);
    return NULL;
}
