/* A fact for the manifest, formatted. */
#ifndef BACKENDS_COMMON_FACTS_H
#define BACKENDS_COMMON_FACTS_H

#include <crossover/plugin.h>

XO_PRINTF(3, 4)
static inline void add_fact(const xo_facts *facts, const char *key, const char *format, ...)
{
    char value[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    facts->add(facts->context, key, value);
}

#endif
