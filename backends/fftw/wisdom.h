/* FFTW's plans, kept between runs: one file per CPU model and precision, in the XDG cache folder.
 * A cache that cannot be read or written only costs time, so nothing here fails. */
#ifndef BACKENDS_FFTW_WISDOM_H
#define BACKENDS_FFTW_WISDOM_H

#include <stdbool.h>

/* After init_threads, or the plans that use threads are refused. */
void wisdom_load(bool is_double);
void wisdom_save(bool is_double);

#endif
