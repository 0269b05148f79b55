/* The modules and call sites that libaky's files define, as sites of the model. */
#ifndef TOPAJE_RASTRO_SITES_H
#define TOPAJE_RASTRO_SITES_H

#include "common/model/reader.h"
#include "rst2paje/record.h"

/* What one file has defined, by its own numbers less 1. Starts zeroed. */
struct rastro_numbers {
    uint32_t *modules;
    size_t module_count, module_capacity;
    struct numbered_site {
        uint64_t offset;
        uint32_t module; /* Of struct rastro_sites, or NONE. */
        uint32_t caller; /* A site of the model. */
        uint32_t of_call,
            of_caller; /* Its own as the site of an MPI call, and of a function; NO_SITE until used. */
    } * sites;
    size_t site_count, site_capacity;
};

/* What the files of a trace share. Starts zeroed, apart from the first two fields. */
struct rastro_sites {
    struct reading *reading;
    const struct path_list *binaries; /* Files and folders in which to look for a module first. */
    struct rastro_module *modules;
    size_t module_count, module_capacity;
    struct map modules_by_build, known_sites;
    struct arena arena;
    bool too_many; /* Some sites were not defined, since the model's table is nearly full. */
};

/* These take a record of that kind, and return false if it is not well formed. */
bool rastro_define_module(struct rastro_sites *sites, struct rastro_numbers *numbers,
                          const struct rastro_record *record, const char *build_id, const char *path);
bool rastro_define_site(struct rastro_sites *sites, struct rastro_numbers *numbers,
                        const struct rastro_record *record);

/* Gives the site of the model for an address that an MPI call returns to. */
uint32_t rastro_resolve_call(struct rastro_sites *sites, struct numbered_site *site);

/* The site that an enter record has under that number, or NO_SITE. */
static inline uint32_t rastro_site(struct rastro_sites *sites, struct rastro_numbers *numbers,
                                   uint32_t number)
{
    if (number - 1 >= numbers->site_count)
        return NO_SITE;
    struct numbered_site *site = &numbers->sites[number - 1];
    return LIKELY(site->of_call != NO_SITE) ? site->of_call : rastro_resolve_call(sites, site);
}

void rastro_sites_snapshot(struct rastro_sites *sites, struct snapshot *snapshot);
void rastro_numbers_snapshot(struct rastro_numbers *numbers, struct snapshot *snapshot);

/* Tells of the modules that gave no names, and why. */
void rastro_sites_close(struct rastro_sites *sites);
void rastro_numbers_free(struct rastro_numbers *numbers);

#endif
