#include "model/catalog.h"

const char *catalog_fact(const struct catalog *catalog, int module, const char *key)
{
    for (int i = 0; i < catalog->fact_count; i++)
        if (catalog->facts[i].module == module && strcmp(catalog->facts[i].key, key) == 0)
            return catalog->facts[i].value;
    return NULL;
}
